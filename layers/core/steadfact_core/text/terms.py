"""Text as the terms that keyword search compares."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

# Scripts written without spaces: Thai, kana and Han, and Hangul, whose words carry their particles.
_UNSPACED = "\u0e01-\u0e4e\u3041-\u30fa\u30fc\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\U00020000-\U000323af"
_TOKEN = re.compile(f"([^\\W_{_UNSPACED}]{{1,64}}(?:'[a-z]{{1,64}})?)|([{_UNSPACED}]+)")
_ASCII_WORD = re.compile("[a-z0-9]{1,64}(?:'[a-z]{1,64})?")
_ACCENT = re.compile("[\u0300-\u036f]")
_CLITIC = re.compile("'(?:s|m|re|ve|ll|d)$")
_STEMMER = Stemmer.Stemmer("english", maxCacheSize=0)

_FUNCTION_WORDS = frozenset(
    """
    a about after again all also am an and any are as at be because been before being both but by can cannot could
    did do does doing done during each ever for from had has have having he her hers herself him himself his how i if
    im in into is it its itself just me might more most much must my myself no nor not of off on or other our ours
    ourselves out over own really shall she should so some such than that the their theirs them themselves then there
    these they this those through to too up us very was we were what when where which while who whom whose why will
    with would you your yours yourself
    """.split()  # noqa: SIM905
)
_FUNCTION_CHARACTERS = frozenset(
    "的了着过吗呢吧啊呀哦嗯哈嘛啦我你您他她它们这那哪谁啥么什怎是在有和与或也都就还又很太个些把被给从不没"
)
_FUNCTION_PAIRS = re.compile("为什么|什么时候|的时候|多少|如何|是否|一下|一个|一些|可以|因为|所以|但是|如果|已经|请问")

# Questions ask "did you buy" and answers say "bought", which no suffix rule joins.
_IRREGULAR = {
    form: forms[0]
    for forms in (
        group.split("/")
        for group in """
        become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought catch/caught
        choose/chose/chosen come/came dig/dug draw/drew/drawn dream/dreamt drink/drank/drunk
        drive/drove/driven eat/ate/eaten fall/fell/fallen feed/fed feel/felt fight/fought find/found fly/flew/flown
        foot/feet forget/forgot/forgotten freeze/froze/frozen get/got/gotten give/gave/given go/went/gone/goes
        grow/grew/grown hang/hung hear/heard hide/hid/hidden hold/held keep/kept knife/knives know/knew/known lead/led
        learn/learnt lend/lent lose/lost make/made man/men mean/meant meet/met mouse/mice pay/paid person/people
        ride/rode/ridden run/ran say/said see/saw/seen seek/sought sell/sold send/sent shoot/shot show/shown
        sing/sang/sung sit/sat sleep/slept speak/spoke/spoken spend/spent stand/stood steal/stole/stolen
        swim/swam/swum take/took/taken teach/taught tell/told think/thought throw/threw/thrown tooth/teeth
        understand/understood wake/woke/woken wear/wore/worn win/won woman/women write/wrote/written
        color/colour favorite/favourite neighbor/neighbour theater/theatre center/centre
        mother/mom/mum/moms/mums father/dad/dads child/children/kid/kids
        """.split()  # noqa: SIM905
    )
    for form in forms[1:]
}


def terms(text: str) -> list[str]:
    """Words as their stems, and unspaced scripts as each character and each adjacent pair, in order."""
    found = []
    for word, run in _TOKEN.findall(fold(text)):
        if word:
            found.append(_stem(word))
        else:
            found += _grams(run)
    return found


def content_terms(text: str) -> list[str]:
    """The terms that say what the text is about: `terms` without function words."""
    if text.isascii():  # the same result, twice as fast
        return list(filter(None, map(_content_stem, _ASCII_WORD.findall(text.lower()))))
    found = []
    for word, run in _TOKEN.findall(fold(text)):
        if run:
            grams = (gram for part in _FUNCTION_PAIRS.split(run) for gram in _grams(part))
            found += [gram for gram in grams if not _FUNCTION_CHARACTERS.issuperset(gram)]
        elif stem := _content_stem(word):
            found.append(stem)
    return found


def fold(text: str) -> str:
    """Without differences of case, width, accent or apostrophe."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold().replace("’", "'")


def is_pair(term: str) -> bool:
    """Whether this is two characters of an unspaced script, which may be a word or straddle two."""
    return len(term) == 2 and bool((token := _TOKEN.match(term)) and token[2])


def _stem(word: str) -> str:
    word = _CLITIC.sub("", word).replace("'", "")
    stem: str = _STEMMER.stemWord(_IRREGULAR.get(word, word))
    return stem


@lru_cache(maxsize=16_384)
def _content_stem(word: str) -> str | None:
    return None if word.endswith("n't") or _CLITIC.sub("", word) in _FUNCTION_WORDS else _stem(word)


def _grams(run: str) -> list[str]:
    return [run[start : start + size] for start in range(len(run)) for size in (1, 2) if start + size <= len(run)]
