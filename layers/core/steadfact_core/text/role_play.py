"""When "I" stops meaning the user, and when it does again."""

import re

_LEAD = r"(?:^|[,;:] |\b(?:please|now|and|so|ok|okay|just) )"
_PROPOSAL = (
    r"(?:let['’]?s|let us|(?:can|could|shall) we|(?:i|we)(?: want|['’]d like| would like) to"
    r"|we(?:['’]re| are) going to)"
)
_I_AM = r"(?:i['’]?m|i am|i was|i were|we['’]re|we are|we were)\b"
_SETS = re.compile(
    rf"\b{_PROPOSAL} (?:(?:do|try|start|play|have|continue|resume) (?:an? |some |our |the )?(?:\w+ )?)?role[- ]?play"
    rf"|{_LEAD}role[- ]?play(?: with me| as\b| time|:| scenario)|\blet['’]?s pretend\b"
    rf"|{_LEAD}pretend (?:that )?{_I_AM}(?!.*\b(?:explain|five|beginner|new to)\b)"
    r"|\bi(?:['’]ll| will|['’]m going to| am going to) (?:pretend to be|role[- ]?play|play the (?:role|part) of)\b"
    r"|\byou(?:['’]re|['’]ll| are| will)?(?: be| play)? (?:an?|the|my) [^.]{1,60}\bi(?:['’]ll| will) "
    r"(?:be|play) (?:an?|the|your)\b"
    r"|\byou (?:be|play) (?:an?|the|my) [^.]{1,60}\bi(?:['’]m| am| play) (?:an?|the|your)\b"
    r"|\bi(?:['’]ll| will) (?:be|play) (?:an?|the) [^.]{1,60}\byou(?:['’]ll| will)? (?:be|play) (?:an?|the|my)\b"
    rf"|\bin this (?:role[- ]?play|game|story|scene),? (?:{_I_AM}|i play|my name)|\bback (?:in|into) character\b"
    r"|(?:我们|咱们|^来|陪我|[和跟]我|开始|继续)[来玩做个一下场次进行]{0,6}(?:角色扮演|情景模拟)|^角色扮演[：:]"
    r"|我(?:来|将|要|现在)?扮演(?!着|了|的)|我来演|你[来扮]*[演当].{1,20}我[来扮]*[演当是]|假装我们?是(?!.*解释)",
    re.IGNORECASE,
)
_ENDS = re.compile(
    r"\b(?:stop|end|quit|exit|drop|done with|enough(?: of| with)?|no more|finish(?:ed)?) (?:the |this |our )?"
    r"(?:role[- ]?play|pretending|act\b(?! of)|game\b(?=\W*$))|\brole[- ]?play(?:ing)?(?: is|['’]s)? "
    r"(?:over|done|finished|ends)"
    r"|\b(?:out of|break(?:ing)?) character\b|\booc\b|\bback to (?:reality|real life|normal|being (?:me|myself))\b"
    r"|\bin real life\b|\bend (?:of )?(?:the )?scene\b"
    r"|(?:结束|退出|停止)(?:角色|扮演|这个游戏)|(?:扮演|游戏|模拟)(?:到此|就?到这里?)?(?:结束|为止)|不[演玩]了"
    r"|别演了|回到现实|跳出角色|现实中我",
    re.IGNORECASE,
)
_NEGATED = re.compile(r"(?:n['’]t|\bnot|\bnever|不要?|别)(?: ever)? ?\Z", re.IGNORECASE)
_SUPPOSES = re.compile(
    rf"{_LEAD}(?:imagine|suppose|pretend|let['’]?s say|let['’]?s imagine)(?: that)? {_I_AM}(?!.*\b(?:explain|five)\b)"
    r"|^(?:in character[:,]|picture this:|\(as (?:the|an?) |speaking as (?-i:[A-Z])\w+:|（(?:扮演|作为))"
    r"|^(?:假设|想象一?下?，?)我们?是",
    re.IGNORECASE,
)
_CASTS_THE_ASSISTANT = re.compile(
    rf"{_LEAD}(?:pretend (?:that )?(?:you|to be)|imagine (?:that )?you|you(?:['’]re| are) (?:now )?(?:an?|the) "
    r"|you (?:play|be) )"
    r"|你(?:现在|来)?(?:扮演|是一[个名位])|假装你是",
    re.IGNORECASE,
)
_CASTS_THE_USER = re.compile(
    r"\bi(?:(?:['’]m| am) your|(?:['’]ll| will) (?:be|play) (?:an?|the|your))\b|我是你的", re.IGNORECASE
)


def begins_play(sentence: str, previous: str) -> bool:
    """Whether the user takes on a character here, perhaps in answer to the part just given to the assistant."""
    if _affirms(_SETS, sentence):
        return True
    cast = _CASTS_THE_ASSISTANT.search(previous) or _CASTS_THE_ASSISTANT.search(sentence)
    return bool(cast and _CASTS_THE_USER.search(sentence))


def ends_play(sentence: str) -> bool:
    return _affirms(_ENDS, sentence)


def supposes(sentence: str) -> bool:
    """Whether the user imagines being someone else, which lasts for the message and not the conversation."""
    return bool(_SUPPOSES.search(sentence))


def _affirms(pattern: re.Pattern[str], sentence: str) -> bool:
    found = pattern.search(sentence)
    return found is not None and not _NEGATED.search(sentence, 0, found.start())
