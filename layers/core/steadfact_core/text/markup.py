"""Text whose form shows that it is not the user speaking: fenced, tagged, quoted, or written by or for a machine."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator

from steadfact_core.spans import Span

_OPENING = re.compile(
    r'(?P<fence>`{3,}+|~{3,}+(?=\w*\n)|"{3})|(?P<comment><!--|^[ \t]*+/\*)'
    r"|<(?P<tag>[A-Za-z][\w:.-]{0,60}+)(?:\s[^<>]{0,500}+)?>"
    r'|^[ \t]*+(?P<quote>["“「])',
    re.MULTILINE,
)
_CLOSING = re.compile(r'</[\w:.-]{1,61}+>|`{3,}+|~{3,}+|"{3}|-->|\*/|["”」]')
_CLOSERS = {"<!--": "-->", "/*": "*/", "“": "”", "「": "」"}
_STARTS_A_BLOCK = re.compile(r"(?:\A|[\n\r.!?:>。！？：])[ \t]*\Z")
_ENDS_A_LINE = re.compile(r"[.。]?[ \t]*+(?:[\r\n]|\Z)")

_LINE = re.compile(r"[^\n\r\0]+")
_MACHINE_LINE = re.compile(
    r"""
    >(?![\d_<.=])|\|.*\||[^|]*+\|[^|]*+\|[^|]*+\||[^\t]++\t++[^\t]++\t                          # quotation, table
    |[{}]|\[\s*(?:[\[{"\d]|$)|\][,;]?$|"[^"]*+"\s*:|</?[A-Za-z!?][^<>]*+>$                     # JSON, markup
    |\[?\d{4}[-/]\d\d[-/]\d\d[T\ ]\d\d:\d\d:|\[?\d\d:\d\d:\d\d|[A-Z][a-z]{2}\ +\d+\ \d\d:\d\d:\d\d  # logs
    |\[?(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|CRITICAL|FAILED)\b|npm\ (?:ERR|WARN)|\d+(?:\.\d+){3}\ -
    |Traceback\ \(|File\ ".*",\ line|at\ [\w.$<>]++\ ?\(.*[:.].*\)$|Caused\ by:|[\w.]*(?:Error|Exception):
    |(?:error|fatal|warning|panic)(?:\[\w+\])?:|[\w./-]+\.\w+:\d+|diff\ --git|@@\ |(?:\+\+\+|---)\ [ab]/
    |\$\ \w|\w+@[\w.-]+:\S*[$\#]|//|\#!|\#include|@\w+(?:\.\w+|\().*$                           # shell, code
    |(?:async\ )?(?:def|fn|func|function)\ \w+\(|class\ \w+\s*[:({]|(?:const|let|var|export)\ \w+\s*[=:]
    |import\ [\w.]+(?:\ as\ \w+)?;?$|import\ .*\ from\ ['"]|from\ [\w.]+\ import\ |return\ \S+$
    |(?:if|elif|for|while|with)\ .*(?:[=(\[_]|\w\.\w).*:$|for\ \w+\ in\ \w+:$|(?:else|try|finally|except\ ?\w*):$
    |(?:SELECT\ .*\ FROM|INSERT\ INTO|UPDATE\ \w+\ SET|DELETE\ FROM|CREATE\ TABLE|WHERE)\s
    |[A-Za-z_][\w.\[\]"']*+\ ?[-+:]?=\ ?(?:["'\[{(]|\S+$|[\w.]+\()|[A-Za-z_][\w.]*+\(.*\);?$|.*(?:\{|\);)$
    """,
    re.VERBOSE | re.ASCII,
)
_LINE_HEAD = 300
_INDENTED = re.compile(r"(?: {4}|\t)(?!\s*+(?:[-*•]|\d+[.)])\s)")
_PROSE = re.compile(r"(?:[A-Z][a-z'’]*,? |[^\0-\x7f])[^=_{}\[\]<>]*")
_SPEAKER = re.compile(r"^(?:\[[\d:/, APM-]{4,22}\] )?(\w{1,15}(?: \w{1,15})?)(?:: |：).*", re.MULTILINE)


def marked_blocks(text: str) -> Iterator[Span]:
    """Fences, tagged blocks, comments, and quotations that stand on lines of their own."""
    closings = defaultdict(list)
    for closing in _CLOSING.finditer(text):
        closings[closing[0]].append(closing.start())
    done = 0
    while opening := _OPENING.search(text, done):
        mark = f"</{opening['tag']}>" if opening["tag"] else opening[0].lstrip()
        closer = _CLOSERS.get(mark, mark)
        index = bisect_left(closings[closer], opening.end())
        end = closings[closer][index] + len(closer) if index < len(closings[closer]) else None
        done = opening.end()
        if _is_block(opening, end):
            done = end or len(text)
            yield opening.start(), done


def _is_block(opening: re.Match[str], end: int | None) -> bool:
    """Tells a block from a mark that is only mentioned, as in "put answers in <answer> tags"."""
    text = opening.string
    stands_apart = bool(_STARTS_A_BLOCK.search(text, max(0, opening.start() - 8), opening.start()))
    opens_lines = bool(_ENDS_A_LINE.match(text, opening.end()))
    if opening["quote"]:
        return end is not None and bool(_ENDS_A_LINE.match(text, end))
    if opening["tag"]:
        return (stands_apart or opens_lines) if end else (stands_apart and opens_lines and opening["tag"] != "br")
    return end is not None or stands_apart


def machine_lines(text: str) -> Iterator[Span]:
    """Code, logs, data, tables, block quotes and transcripts."""
    follows_machine = False
    for line in _LINE.finditer(text):
        content = line[0].strip()
        head = content if len(content) <= _LINE_HEAD else content[: _LINE_HEAD - 20] + content[-20:]
        is_indented_code = _INDENTED.match(line[0]) and (follows_machine or not _PROSE.fullmatch(head))
        follows_machine = bool(is_indented_code or _MACHINE_LINE.match(head))
        if follows_machine:
            yield line.span()
    yield from _transcript(text)


def _transcript(text: str) -> Iterator[Span]:
    """Speakers take turns, whereas the labels of a form ("Name: Kim") come once each."""
    turns = list(_SPEAKER.finditer(text))
    speakers = Counter(turn[1].lower() for turn in turns)
    if len(speakers) > 1 and (max(speakers.values()) > 1 or "assistant" in speakers):
        yield from (turn.span() for turn in turns)
