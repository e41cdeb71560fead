"""The parts of a sentence that may each say something on their own.

A missed cut costs little, since the whole sentence is still judged. A wrong one can turn "if I move, I'll need a
car" into a fact. So a cut needs a clause on each side, and nothing earlier that governs what follows.
"""

import re

from steadfact_core.domain.messages import Span

_LONGEST_CLAUSE = 400

_JOINT = re.compile(
    r"(?:[,;，；—]|(?<=\s)[-–]{1,2}(?=\s)|(?<=[^\0-\x7f]) (?=我|另外|对了)"
    r"|\b(?:and|but|so|plus|btw|by the way|anyway|because)\b|而且|另外(?=[，我])|顺便说一[下句]|但是|所以)"
    r"(?:[\s,，]|\b(?:and|but|so|also|plus|btw|by the way|anyway|oh|fyi|because|since|as)\b"
    r"|哦?对了|另外(?!一)|还有(?=[，我])|而且|并且|但是?|不过(?!敏)|可是|所以|因为|顺便说一[下句]|顺便)*+",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"(?:(?:oh|and|also|so|by the way|btw|fyi|anyway|because|since(?= i(?:['’]m| am| have)\b))\b[\s,]*+"
    r"|哦?对了，?|另外，|顺便说一[下句]，?|因为)*+",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'“[^“”]*+”|「[^「」]*+」|"[^"]*+"|\([^()]*+\)|（[^（）]*+）|`[^`]*+`')

_PREDICATE = (
    r"(?:is|are|was|were|has|have|had|does|did|will|can|cannot|\w+n['’]t|\w{2,}ed|went|got|left"
    r"|(?:live|work|like|love|hate|prefer|use|need|goe|run|eat|play|start|take|teache|studie|speak|drive|meet)s)\b"
)
_SUBJECT = (
    rf"(?:(?:i|we)(?:['’]\w+|m)? \w|(?:my|our)(?: (?!my |our )[\w'’-]+){{1,4}}? {_PREDICATE}"
    r"|(?:我|咱们|家里).{0,12}?(?:[是有在住养叫爱吃喝用做学开买搬换订写想要会姓岁]|喜欢|讨厌|过敏|工作|上班"
    r"|习惯|负责|毕业))"
)
_REQUEST = (
    r"(?:(?:please|always|never|(?:can|could|would|will|do|should) (?:you|i|we)|what|how|any (?:tips|ideas))\b"
    r"|请|帮我|麻烦|给我|能不能|能否|你能|可以帮|有什么|有没有|推荐|记住|记得|忘[掉了记]|(?:以后|今后)[^，]{3})"
)
_COMMAND = (
    r"(?:don['’]?t|do not|find|give|show|tell|send|write|draft|make|book|suggest|recommend|help|keep|use|remember"
    r"|forget|remind|call me|explain|list|plan|avoid|stop|skip|check|answer|reply|let['’]s) \S"
)
# A subject that has just been given may be left out.
_BARE_PREDICATE = (
    r"(?:live in|work (?:as|at|for|in)|have (?:an?|two|three|four|\d)) \w|(?:现在|目前|平时|[也还])?"
    r"(?:养[了着]|住在|有[一两二三四五\d]|今年.{1,3}岁|对.{1,6}过敏|在.{1,10}(?:工作|上班|当|做)|是一?[名个位]"
    r"|不吃|喜欢)"
)
_ADVERBIAL = r"(?:(?:from now on|going forward|in (?:the )?future|these days|now|today|this week|usually),? )?"
_OPENING = re.compile(
    rf"{_ADVERBIAL}(?:(?P<request>{_REQUEST})|(?P<subject>{_SUBJECT})|(?P<command>{_COMMAND})"
    rf"|(?P<predicate>{_BARE_PREDICATE})|(?P<condition>(?:if|when(?:ever)?) (?:i|we|you)\b[^,]++, \w))",
    re.IGNORECASE,
)
_CLAUSE = re.compile(rf"(?<![a-z])(?:{_SUBJECT}|{_REQUEST})|(?:^|, ){_COMMAND}|^(?:{_BARE_PREDICATE})", re.IGNORECASE)
_ABOUT_THE_SPEAKER = re.compile(
    r"我(?:[是住在有叫不很养对也姓]|今年|现在|目前|最近|喜欢|平时)|(?:I|i|We|we)"
    r"(?:['’](?:m|re)| am| are| live| work| have(?! to)) \w"
    rf"|{_BARE_PREDICATE}"
)
_STATES_WHAT_I_AM = re.compile(r"i(?:['’]m| am)\b", re.IGNORECASE)

# What follows one of these is supposed or reported: cut loose, it would say more than was meant.
_GOVERNS = re.compile(
    r"\b(?:if|unless|when(?:ever)?|suppose|supposing|imagine|pretend|assum(?:e|ing)|in case|as long as|whether|wish"
    r"|(?:al)?though|said|says|goes(?=,? you)|(?:let['’]?s|they|people) say|told|tells|wrote|claim(?:s|ed)"
    r"|thinks|thought|heard"
    r"|dream(?:t|ed)|maybe|perhaps|might|(?:i|we) could|either|not true|not that|not only|used to)\b"
    r"|(?:^|, )(?:say|once|while|after|before|until|every time|each time|in \d{4}|back (?:in|then)|years ago)\b"
    r"|如果|假如|假设|要是|万一|一旦|只要|只有|除非|每当|每次|虽然|即使|哪怕|无论|不管|的话|的[时時]候|建议我|时\Z|假装"
    r"|梦[见到]|也许|可能"
    r"|(?<![小来])说(?!一[下句]|[中英日法德]|话|明)|告诉我|以为|以前|小时候|不但|不仅|不是",
    re.IGNORECASE,
)
_PERIOD = re.compile(
    r"\b(?:today|tonight|tomorrow|this (?:week|month|time|once|one)|for now|next week)\b|今[天晚]|明天|这次"
    r"|[这本下]周|这个月|暂时",
    re.IGNORECASE,
)
_STANDING = re.compile(r"\b(?:from now on|going forward|always|never|don['’]t|do not)\b|以后|今后", re.IGNORECASE)
_QUESTION = re.compile(r"what|how|any |有什么|有没有|推荐", re.IGNORECASE)
_ASIDE_JOINT = re.compile(r"btw|by the way|anyway|fyi|oh,? and|对了|另外|顺便", re.IGNORECASE)
_LEANS_BACK = re.compile(
    r"\b(?:instead|any ?more|it|them|that one|there|too|neither)\b|而是|改[成用为]|[它他她]|那[里边儿]", re.IGNORECASE
)
_CHANGES = re.compile(r"\b(?:now|these days|stopped|quit|switched|moved)\b|现在|目前", re.IGNORECASE)
_DENIES = re.compile(r"n['’]t\b|\b(?:not|no longer)\b|不再|不.{1,8}了\Z", re.IGNORECASE)
_HALF_A_SUBJECT = re.compile(r"(?:\b(?:think|know|that|hope)|,) (?:my |our )?\w+\Z", re.IGNORECASE)
_PURPOSE = re.compile(r"(?:i|we) (?:can|could|don['’]t|won['’]t|know)\b", re.IGNORECASE)


def clauses(text: str, span: Span) -> list[Span]:
    """Candidate independent clauses of one sentence, without their joining words; [span] when it does not divide."""
    offset, sentence = span[0], text[span[0] : span[1]]
    masked = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), sentence)
    aside = _ASIDE.match(masked)
    start = aside.end() if aside else 0
    parts = []
    for joint in _JOINT.finditer(masked, start):
        left = masked[start : joint.start()].rstrip()
        if len(left) > _LONGEST_CLAUSE:
            break
        if _divides(left, joint[0].strip().lower(), masked[joint.end() : joint.end() + _LONGEST_CLAUSE]):
            parts.append((offset + start, offset + start + len(left)))
            start = joint.end()
    return [*parts, (offset + start, span[1])] if parts else [span]


def _divides(left: str, joint: str, right: str) -> bool:
    opening = _OPENING.match(right)
    if not opening or not _CLAUSE.search(left):
        return False
    if _ASIDE_JOINT.search(joint):
        return True
    if _GOVERNS.search(left):
        return False
    if opening["subject"] or opening["condition"]:
        return _stands_alone(left, joint, right)
    if opening["predicate"]:
        return bool(_ABOUT_THE_SPEAKER.match(left)) and _stands_alone(left, joint, right)
    if _QUESTION.match(right):
        return True
    if _PERIOD.search(left) or _STANDING.match(left):
        return False
    # After a bare comma or "and", a verb may only carry on a list: "I cook, write and plan trips".
    return bool(opening["request"] or joint not in (",", "and", ", and") or _STATES_WHAT_I_AM.match(left))


def _stands_alone(left: str, joint: str, right: str) -> bool:
    """Whether a statement means the same without the one before it."""
    next_joint = _JOINT.search(right)
    clause = right[: next_joint.start()] if next_joint else right
    runs_on = joint in (",", "，", ";")
    corrects = (runs_on and _DENIES.search(left)) or ((runs_on or "but" in joint) and _CHANGES.search(clause))
    return not (
        corrects
        or _LEANS_BACK.search(clause)
        or _PERIOD.match(left)
        or (joint == "and" and _HALF_A_SUBJECT.search(left))
        or (joint == "so" and _PURPOSE.match(right))
    )
