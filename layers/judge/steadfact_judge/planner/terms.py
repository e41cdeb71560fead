"""Reads an exchange into the terms that the built-in signals compare. It knows no tool and no id format."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from steadfact_judge.planner.exchange import Exchange, as_text

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W{_UNSPACED}]"
_TOKEN = re.compile(rf"{_LETTER}++(?:[./@-]{_LETTER}++)*+|[{_UNSPACED}]++")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_LOOKS_COINED = re.compile(r"[_./@\d]|.[A-Z]")
_JOINT = re.compile(r"[./@-]")
_WORD = re.compile(r"[A-Z]{2,}+(?![a-z])|[A-Z]?[^\W\d_A-Z]{2,}|\d+")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")
SHORTEST_NAME = 4
SHORTEST_NUMERIC_ID = 6

_FAILURE = re.compile(
    r"""^\W{0,3}(?:\w{0,40}(?:error|exception)\b(?!\W{0,4}(?:null|none|false|0|""|\[\]))|traceback|fatal|failed|failure)
    | (?:exit|return)[ _]?(?:code|status)\W{1,4}[1-9] | "(?:is_?error"\W{1,2}true|status"\W{1,3}(?:error|failed))
    | no\ such\ file | command\ not\ found | permission\ denied | timed\ out
    | ^.{0,12}(?:错误|失败|出错|超时|异常)(?:[:：，,。！!]|$)""",
    re.IGNORECASE | re.VERBOSE,
)
FAILURE_SHOWS_WITHIN = 160
"""A tool says at once that it failed. Further down, "error" is only something that it read."""

_MISTAKE = re.compile(
    r"not found|no such|not exist|invalid|unknown|unrecognized|missing|required|syntax|不存在|找不到|未找到|无效|缺少|语法",
    re.IGNORECASE,
)
_CHANGES = frozenset[str]().union(
    ("write", "edit", "update", "replace", "patch", "modify", "set", "delete", "remove", "cancel"),
    ("create", "add", "append", "insert", "send", "pay", "charge", "transfer", "submit"),
    ("写入", "编辑", "更新", "替换", "修改", "删除", "取消", "创建", "添加", "发送", "支付", "提交"),
)
VERB_SHOWS_WITHIN = 60


@dataclass(frozen=True)
class Terms:
    text: str
    counts: Counter[str]
    """How often each token stands in the text."""
    names: frozenset[str]
    """What a model cannot guess and must copy: paths, symbols, codes, and their parts."""
    words: frozenset[str]
    """Lowercase words and numbers, also from within names. Chinese is read as overlapping pairs of characters."""


@dataclass(frozen=True)
class Step:
    """An exchange, read."""

    call: Terms
    result: Terms
    failed: bool
    changes: bool
    """Whether its call says that it changes something."""

    @cached_property
    def mistaken(self) -> bool:
        """Whether a failure blames the call itself, such as a wrong path or a missing argument."""
        return bool(_MISTAKE.search(self.result.text[:FAILURE_SHOWS_WITHIN]))

    @cached_property
    def names(self) -> frozenset[str]:
        return self.call.names | self.result.names

    @cached_property
    def words(self) -> frozenset[str]:
        return self.call.words | self.result.words


class Reader:
    """Splits each distinct token once. It lives for one plan, so that no user's text outlasts the request."""

    def __init__(self) -> None:
        self._names = cache(_names)
        self._words = cache(_words)

    def step(self, exchange: Exchange) -> Step:
        call, result = self.terms(exchange.call), self.terms(exchange.result)
        failed = bool(_FAILURE.search(result.text[:FAILURE_SHOWS_WITHIN].strip()))
        verbs = self.terms(call.text[:VERB_SHOWS_WITHIN].partition("\n")[0]).words
        return Step(call, result, failed, changes=not failed and not verbs.isdisjoint(_CHANGES))

    def terms(self, value: object) -> Terms:
        # Tools often answer with JSON inside a string, whose escapes would hide Chinese and join lines.
        text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else "\n", as_text(value))
        counts = Counter(_TOKEN.findall(text))
        return Terms(text, counts, _union(map(self._names, counts)), _union(map(self._words, counts)))

    def names(self, line: str) -> frozenset[str]:
        return _union(map(self._names, _TOKEN.findall(line)))


def is_quantity(name: str) -> bool:
    """A date, a time, a price or a range of lines: it measures something, and names nothing."""
    if name.isdigit():
        return len(name) < SHORTEST_NUMERIC_ID
    return name[0].isdigit() and sum(map(str.isalpha, name)) < 2


def _names(token: str) -> list[str]:
    if len(token) < SHORTEST_NAME or not _LOOKS_COINED.search(token):
        return []
    return [token, *(part for part in _JOINT.split(token) if len(part) >= SHORTEST_NAME and _LOOKS_COINED.search(part))]


def _words(token: str) -> list[str]:
    if _IS_UNSPACED.match(token):
        return [token[start : start + 2] for start in range(max(1, len(token) - 1))]
    return [word.lower() for word in _WORD.findall(token)]


def _union(groups: Iterable[list[str]]) -> frozenset[str]:
    return frozenset[str]().union(*groups)
