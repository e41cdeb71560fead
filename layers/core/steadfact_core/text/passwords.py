"""Secrets that have no shape of their own, and are known by what the text calls them."""

import re
from collections.abc import Iterator

from steadfact_core.domain.messages import Span

_LABEL = re.compile(
    r"(?P<password>pass(?:word|wd|phrase|code)|(?<![a-z])(?:pwd?|(?<!ing )pass(?=\s?[:=]))|密码|密碼|口令)(?![a-z])"
    r"|(?P<pin>(?<![a-z])(?:pin|cv[vc]2?|otp)(?: ?(?:code|number|码))?"
    r"|(?:security|door|gate|alarm|access|unlock|verification|recovery|2fa) code|验证码|安全码)(?![a-z])"
    r"|(?P<key>key|token|secret|credentials?|密钥|秘钥|令牌)(?![a-z])",
    re.ASCII | re.IGNORECASE,
)
_HINTS = ("pass", "pw", "pin", "cv", "otp", "code", "key", "token", "secret", "credential", "码", "碼", "令", "钥")
_LINK = re.compile(
    r"""(?P<assigned>["'*]{0,2} {0,8}(?:=>|:=|[=:：])\**\s{0,8})"""
    r"|(?P<stated>(?:(?: (?:for|to|of|on|at|i use)(?: [^\s,;]{1,40}){1,6}?)?(?: is| was|['’]s| will be|:)(?![a-z])"
    r"(?: (?:now|still|just|actually|currently|always|(?:set|changed|reset) to))*+"
    r"| (?:has been |got )?(?:changed|reset|set) to)[:：]?\s{0,8}"
    r"| ?(?:已经?|现在|就|还|都|也|刚)*+(?:是|为|(?:修?改|换|设置?|重置|更新)[成为]了?)[:：]? ?)"
    r"|(?P<changed> (?:(?:for|on) (?:\S{1,40} ){1,4}?)?(?:from (?P<old>\S{4,100}) )?to )"
    r"|(?: - | ?)",
    re.IGNORECASE,
)
_CHANGE = re.compile(r"\b(?:chang|set|reset|updat)", re.IGNORECASE)
_QUOTED = re.compile(
    r"""(?:"([^"\n\0]{1,200})"|'([^'\n\0]{1,200})'|`([^`\n\0]{1,200})`|[“‘「]([^”’」\n\0]{1,200})[”’」])"""
)
_WORD = re.compile(r"(?:(?![;&]\w{2,20}(?: \w{2,10})?=)[!-~À-ÿ])++|[零〇一二三四五六七八九]{4,}+")
_PLAIN_WORDS = re.compile(
    r"[a-z'’-]{1,40}+(?: (?!(?:and|but|so|if|btw|by the)\b)[a-z'’-]{1,40}+){0,11}+", re.IGNORECASE
)
_NAMED_AFTER = re.compile(
    r"(?<![!-~])([!-~]{4,100}) ?(?:(?:is|as) (?:my|the|our)(?: [\w-]{1,20}){0,2} |是我的\w{0,6})\Z"
)
_NOT_A_VALUE = re.compile(
    r"\[redacted\]|[*x.]+\Z|\$\{|\$[A-Z_]+\Z|<.*>|\{\{|https?:|~?/[a-z]+/|os\.|process\.env|[a-z_.]+[(\[]"
    r"|(?i:none|null|true|false|str|string|1password|\d+-(?:char|digit|bit)[a-z]*)\Z"
)
_UNUSUAL = re.compile(r"[^A-Za-z'’-]|[a-z][A-Z]")
_FUNCTION_WORD = re.compile(
    r"(?:a|an|the|my|our|your|his|her|their|its?|this|that|not|no|never|too|very|so|really|pretty|quite|also|in"
    r"|on|at|to"
    r"|of|for|with|by|from|as|about|what|where|when|how|which|is|are|has|i|you|we|(?:some|any|every|no)\w+|one"
    r"|more|less"
    r"|way|only|all|up|out|due|than|again|now|here|there|enough|being|getting|last|next|today|yesterday|always"
    r"|\w+(?:al|ent|ab|ite|ar|ur)ly|please|see|use|\w+n['’]t)",
    re.IGNORECASE,
)
_DESCRIPTION = re.compile(
    r"(?:[\w-]{4,}(?:ed|ble|ive|ous|ful|less|ory)|(?:miss|work|expir|chang|fail|confus|annoy|embarrass|show)ing"
    r"|kept|saved|temporary|necessary|(?:in|un)?(?:correct|valid|secure|safe|known)|wrong"
    r"|right|weak(?:er)?"
    r"|strong(?:er)?|long(?:er)?|short(?:er)?|simple|easy|hard|complex|good|bad|fine|ok(?:ay)?|old|new|same"
    r"|different|unique"
    r"|random|private|empty|blank|lost|gone|stolen|forgotten|broken|hidden|reset|set|important|optional|public|personal"
    r"|confidential|numeric|alphanumeric|below|above|awful|rubbish|great|stuck|ready|case-sensitive|yes)",
    re.IGNORECASE,
)
_KEY_VALUE = re.compile(r"(?=.{12})(?=.*\d)(?=.*[A-Za-z])|(?=.*[A-Za-z]{20})")
_NAMES_A_CREDENTIAL = re.compile(
    r"(?:api|access|account|auth|secret|client|private|license|app|bot)[ _-]?\Z|_\Z", re.IGNORECASE
)
_RANDOM_RUN = re.compile(r"(?=[A-Za-z0-9]{0,15}\d)(?=\d{0,15}[A-Za-z])[A-Za-z0-9]{16}")


def stated_passwords(text: str) -> Iterator[Span]:
    lowered = text.lower()
    if not any(hint in lowered for hint in _HINTS):
        return
    done = 0
    for label in _LABEL.finditer(text):
        if label.start() >= done:
            for secret in _secrets_named_by(label):
                done = secret[1]
                yield secret


def _secrets_named_by(label: re.Match[str]) -> Iterator[Span]:
    text = label.string
    if not label["key"]:
        before = _NAMED_AFTER.search(text, max(0, label.start() - 150), label.start())
        if before and _fits(label, before[1]):
            yield before.span(1)
    link = _LINK.match(text, label.end())
    if not link or (link["changed"] and not _CHANGE.search(text, max(0, label.start() - 40), label.start())):
        return
    if link["old"] and _fits(label, link["old"]):
        yield link.span("old")
    if value := _value(label, link):
        yield value


def _value(label: re.Match[str], link: re.Match[str]) -> Span | None:
    text, start = label.string, link.end()
    is_announced = link.lastgroup is not None
    takes_any_word = is_announced and bool(label["password"])
    if quoted := _QUOTED.match(text, start):
        inner = quoted[0][1:-1]
        is_secret = (takes_any_word and not _NOT_A_VALUE.match(inner)) or _fits(label, inner)
        return (start + 1, quoted.end() - 1) if is_secret else None
    # A look at the head is enough to decide, and keeps a text of nothing but labels linear.
    head = _WORD.match(text, start, start + 200)
    if not head or not (link[0] or not label[0].isascii()):
        return None
    value = _without_punctuation(head[0])
    if _fits(label, value) and (is_announced or _is_unmistakable(label, value)):
        whole = _WORD.match(text, start) or head
        return start, start + len(_without_punctuation(whole[0]))
    return _plain_password(text, start, link) if takes_any_word and not _NOT_A_VALUE.match(value) else None


def _without_punctuation(word: str) -> str:
    """A closing "!" stays, as it is more often part of a password than of the sentence."""
    return word.rstrip(".,;:?)\"'")


def _fits(label: re.Match[str], value: str) -> bool:
    """Whether a word is the kind of thing that the label names, rather than the next word of a sentence."""
    if _NOT_A_VALUE.match(value):
        return False
    if label["password"]:
        return len(value) >= 3 and bool(_UNUSUAL.search(value.rstrip("!")))
    if label["pin"]:
        return bool(re.fullmatch(r"[#*]?(?:\d-?){3,12}[#*!]?", value))
    before = max(0, label.start() - 10), label.start()
    if not label[0].isascii() or _NAMES_A_CREDENTIAL.search(label.string, *before):
        return bool(_KEY_VALUE.match(value))
    return bool(_RANDOM_RUN.search(value))


def _is_unmistakable(label: re.Match[str], value: str) -> bool:
    """With no "is" or "=", as in "password hunter2", only digits tell a value from "password reset/recovery"."""
    if label[0] in ("pin", "Pin"):  # as often a verb, or part of a chip
        return len(value) >= 4 and label.string.endswith(("my ", "My "), 0, label.start())
    return any(map(str.isdigit, value))


def _plain_password(text: str, start: int, link: re.Match[str]) -> Span | None:
    """Ordinary words are a password ("swordfish") unless they describe one ("too short", "in my wallet")."""
    found = _PLAIN_WORDS.match(text, start)
    if not found:
        return None
    words = found[0].split()
    first = start, start + len(words[0])
    if "=" in link[0]:
        return first
    if _FUNCTION_WORD.fullmatch(words[0]) or len(words[0]) < 3:
        return None
    if len(words) >= 3 and not any(map(_FUNCTION_WORD.fullmatch, words)):
        return found.span()
    if _DESCRIPTION.fullmatch(words[0]) or _FUNCTION_WORD.fullmatch(words[0]):
        return None
    is_pair = len(words) == 2 and not _FUNCTION_WORD.fullmatch(words[1])
    return found.span() if is_pair else first
