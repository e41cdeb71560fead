"""Words that look like nothing but a password or a code, on a line that speaks of one, however it is worded."""

import re
from collections.abc import Iterator

from steadfact_core.spans import Span
from steadfact_core.text.secrets.passwords import is_length_or_year, is_placeholder, labels, without_punctuation

_REACH = 100
_WORD = re.compile(r"(?<![!#-&*-9<-Z\\^_a-z|~])[A-Za-z0-9!#$%&*+@^_~.-]{8,64}+(?![(\[/=\\<{]|:\S)")
_HAS_A_SIGN = re.compile(r"[A-Za-z\d][!#$%&*@^~]+[A-Za-z\d]")
_HAS_A_NUMBER = re.compile(r"(?=.*[a-z]{2})(?=.*\d)")
# Addresses, files, flags, names in programs, amounts, hashes, and products or methods with a number.
_SOMETHING_ELSE = re.compile(
    r".*@[\w-]+\.\w|.*\.[A-Za-z]\w{0,4}\Z|.*\d\.\d|[-.$_%]|[a-z\d]+(?:_[a-z\d]+)+\Z|[\d-]+[a-z-]+\Z|0x|[\da-f-]+\Z"
    r"|(?i:(?:windows|office|microsoft|iphone|ipad|pixel|galaxy|android|macos|ubuntu|debian|python|postgres|mysql|oauth"
    r"|argon|pbkdf|scrypt|sha|aes|base|utf|wpa|fido|ed|log4|error|issue|ticket|password)[a-z]{0,3}-?\d)"
)
_LOGIN = re.compile(
    r"(?i)\b(?:log ?in as|temp(?:orary)? pass|security question|(?:api|recovery|signing) (?:key|secret)|cl[eé] api)\b"
    r"(?!['\"=(])|密[码碼](?=[a-z])"
)
_LOCK = re.compile(
    r"(?i)\b(?:keypad|padlock|lockbox|bike lock|authenticator|(?:phone|screen) unlock|(?-i:TAN)|cryptogramme"
    r"|(?:one-time|backup|sign-in|login)(?: \w+-in)? code|locker(?= .{0,20}comb)|atm(?= .{0,20}(?:punch|enter|type))"
    r"|(?:off|disarm) the alarm(?= (?:enter|type|press|with)))\b"
    r"|门禁|锁屏|动态码|撤防码|备用码|도어락|オートロック"
)
_NUMBER = re.compile(
    r"(?<![A-Za-z\d$£€¥.,:/_=-])(?<![$£€¥] )(?:\d\d-\d\d-\d\d|\d{3} \d{3}|(?:\d{4} ){1,2}\d{4}|\d{4,8})"
    r"(?![A-Za-z\d%元块円원年년]|[.,:/_-]\d| \d| (?:dollars|pounds|euros|users|times|people|seconds|ms)\b)"
)
_A_YEAR_OR_OTHER = re.compile(
    r"(?i)(?:(?:error|port|ticket|order|issue|case|room|ext|ending(?: in)?|flat|id|no|number|rfc|iso|call)\W{0,2}\d+"
    r"|(?:尾号|订单|电话|错误)\D{0,2}\d+|(?<!\d)(?:19|20)\d\d)\Z"
)


def nearby_secrets(text: str) -> Iterator[Span]:
    """Each stretch is read once, however many labels it holds."""
    words, numbers = ([each.span() for each in cue.finditer(text)] for cue in (_LOGIN, _LOCK))
    for label in filter(_stands_alone, labels(text)):
        if label["password"] and label[0].lower() != "pass":
            words.append(label.span())
        if _may_be_all_digits(label):
            numbers.append(label.span())
    for start, end in _around(text, sorted(words)):
        for word in _WORD.finditer(text, start, end):
            if _is_password_like(value := without_punctuation(word[0])) and _is_whole(word):
                yield word.start(), word.start() + len(value)
    for start, end in _around(text, sorted(numbers)):
        for number in _NUMBER.finditer(text, start, end):
            is_other = _A_YEAR_OR_OTHER.search(text, max(0, number.start() - 12), number.end())
            if _is_whole(number) and not (is_other or is_length_or_year(text, number.start())):
                yield number.span()


def _stands_alone(label: re.Match[str]) -> bool:
    """Not as part of a name in a program, where what stands near it is more of the program."""
    text, (start, end) = label.string, label.span()
    before, after = text[max(0, start - 1) : start], text[end : end + 1]
    is_numbered = label[0].isascii() and after.isdigit()
    return not (is_numbered or any(each in "_=(\"'`/\\" for each in before + after))


def _may_be_all_digits(label: re.Match[str]) -> bool:
    """A "pin" is as often a verb. In East Asia, one word serves for a password and a PIN."""
    if label[0] in ("pin", "Pin"):
        return label.string.endswith(("my ", "My ", "sim ", "card ", "el "), 0, label.start())
    return bool(label["pin"]) or label[0] in ("密码", "密碼", "비밀번호", "비번", "passcode")


def _around(text: str, spans: list[Span]) -> list[Span]:
    stretches: list[Span] = []
    for start, end in spans:
        first = max(start - _REACH, text.rfind("\n", max(0, start - _REACH), start) + 1)
        last = min(end + _REACH, len(text)) if (ending := text.find("\n", end, end + _REACH)) < 0 else ending
        if stretches and first <= stretches[-1][1]:
            first = stretches.pop()[0]
        stretches.append((first, last))
    return stretches


def _is_whole(found: re.Match[str]) -> bool:
    """The end of a stretch may have cut it."""
    return found.end() < found.endpos or not found.string[found.end() : found.end() + 1].strip()


def _is_password_like(word: str) -> bool:
    is_mixed = _HAS_A_SIGN.search(word) or _HAS_A_NUMBER.match(word)
    return bool(is_mixed) and not (_SOMETHING_ELSE.match(word) or is_placeholder(word))
