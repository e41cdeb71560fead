"""Reads an exchange into the terms that the built-in signals compare. It knows no tool and no id format."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from operator import add

from steadfact_judge.planner.exchange import Exchange, as_text

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W{_UNSPACED}]"
_TOKEN = re.compile(rf"{_LETTER}++(?:[./@-]{_LETTER}++)*+|[{_UNSPACED}]++")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_LOOKS_COINED = re.compile(r"[_./@\d]|.[A-Z]")
_JOINT = re.compile(r"[./@-]")
_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[^\W\d_A-Z]{2,}|\d+")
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
    r"not found|no such|not exist|invalid|unknown|unrecognized|missing|required|syntax"
    r"|不存在|找不到|未找到|无效|缺少|语法",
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
    tokens: tuple[str, ...]
    names: frozenset[str]
    """What a model cannot guess and must copy: paths, symbols, codes, and their parts."""

    @cached_property
    def words(self) -> frozenset[str]:
        """Lowercase words and numbers, also from within names. Chinese is read as overlapping pairs of characters."""
        return _union(map(_words, set(self.tokens)))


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
    def targets(self) -> frozenset[str]:
        """The paths, addresses and codes in its call. The name of a tool or of an argument is only words."""
        return frozenset(name for name in self.call.names if not (name.replace("_", "").isalpha() or is_quantity(name)))

    @cached_property
    def lines(self) -> frozenset[str]:
        return frozenset(filter(None, map(str.strip, self.result.text.splitlines())))

    @cached_property
    def names(self) -> frozenset[str]:
        return self.call.names | self.result.names


class Reader:
    """Splits each distinct token once. It lives for one plan, so that no user's text outlasts the request."""

    def __init__(self, task: str) -> None:
        self._names = cache(_names)
        self.task = self.terms(task)
        wanted = self.task.words
        self._asked = cache(lambda token: tuple(wanted.intersection(_words(token))))

    def step(self, exchange: Exchange) -> Step:
        call, result = self.terms(exchange.call), self.terms(exchange.result)
        failed = bool(_FAILURE.search(result.text[:FAILURE_SHOWS_WITHIN].strip()))
        verbs = self.terms(call.text[:VERB_SHOWS_WITHIN].partition("\n")[0]).words
        return Step(call, result, failed, changes=not failed and not verbs.isdisjoint(_CHANGES))

    def asked(self, step: Step) -> frozenset[str]:
        """The task's words that an exchange holds."""
        return _union(map(self._asked, {*step.call.tokens, *step.result.tokens}))

    def terms(self, value: object) -> Terms:
        # Tools often answer with JSON inside a string, whose escapes would hide Chinese and join lines.
        text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else "\n", as_text(value))
        tokens = tuple(_TOKEN.findall(text))
        return Terms(text, tokens, _union(map(self._names, set(tokens))))

    def names(self, line: str) -> frozenset[str]:
        return _union(map(self._names, _TOKEN.findall(line)))


def is_quantity(name: str) -> bool:
    """A date, a time, a price or a range of lines: it measures something, and names nothing."""
    if name.isdigit():
        return len(name) < SHORTEST_NUMERIC_ID
    return name[0].isdigit() and sum(map(str.isalpha, name)) < 2


def _names(token: str) -> tuple[str, ...]:
    if len(token) < SHORTEST_NAME or not _LOOKS_COINED.search(token):
        return ()
    return (token, *(part for part in _JOINT.split(token) if len(part) >= SHORTEST_NAME and _LOOKS_COINED.search(part)))


def _words(token: str) -> tuple[str, ...]:
    if _IS_UNSPACED.match(token):
        return tuple(map(add, token, token[1:])) or (token,)
    return tuple(map(str.lower, _WORD.findall(token)))


def _union(groups: Iterable[tuple[str, ...]]) -> frozenset[str]:
    return frozenset[str]().union(*groups)
