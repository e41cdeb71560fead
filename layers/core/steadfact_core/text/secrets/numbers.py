"""The numbers of payment cards, and those by which a state knows a person."""

import re
from collections.abc import Iterator

from steadfact_core.spans import Span

_CARD = re.compile(
    r"(?<![0-9A-Za-z])(?<!\b\d\.)(?<!\b\d\d\.)(?=(\d{13,19}|\d{4}(?:[ -]\d{4}){3}"
    r"|\d{4}[ -]\d{6}[ -]\d{4,5}|\d{4}(?:\.\d{4}){3}|\d{4}\.\d{6}\.\d{4,5})"
    r"((?:[ -]|(?<=\.\d{4})\.)\d{3}(?!\d))?(?![0-9A-Za-z]))"
)
_FOUR_DIGITS = re.compile(r"\d{4}")
# One number in ten passes Luhn's check by chance, so it must also begin and end as an issuer's do.
_ISSUED = re.compile(r"4\d{12}|3[068]\d{12}|3[47]\d{13}|(?:2[2-7]|[3-6]\d)\d{14}|62\d{15,16}|[4-6]\d{18}")

_IDENTITY_LABEL = (
    r"social (?:security|insurance)|national (?:insurance|id(?:entity)?)|\bss[n#]|\bmy social\b|\b(?:ni|passport"
    r"|id card|driv(?:er['’]?s|ing) licen[cs]e) (?:number\b|no\b\.?)|\b(?:aadhaa?r|nric|(?-i:SIN))\b"
    r"|\btax(?:payer)? (?:id|file number)|(?:sozial|renten)versicherungsnummer|steuer-?id\w*|ausweisnummer|passnummer"
    r"|seguridad social|seguro social|\b(?:dni|nie|curp|cpf|nif)\b|sécurité sociale|numéro de (?:sécu|passeport)"
    r"|segurança social|codice fiscale|n[uú]mero d[eio] pass?aport[eo]"
    r"|身[份分][证證]|社保[卡号]|社会保障|护照号|マイナンバー|個人番号|(?:パスポート|旅券)番号|주민(?:등록)? ?번호"
    r"|여권 ?번호"
)
_NAMED_IDENTITY = re.compile(
    rf"(?i:{_IDENTITY_LABEL})(?P<link>[^\d\n.。,，;?？!$€£¥]{{0,25}}?)(?<![A-Za-z0-9])"
    r"(?P<number>[A-Z]{0,6} ?\d(?:[ .-]?\d| ?[A-Z]{1,6}\d| [A-Z] \d){4,20}(?:[ -]?[A-Z]|x)?)(?![A-Za-z0-9]|[年円元원])"
)
_NOT_THE_NUMBER = re.compile(
    r"(?i)phone|call|line|office|case|claim|ref|pay|benefit|expir|valid|until|tel|电话|有效|電話|전화"
)
_A_DATE = re.compile(r"\d{4}([.-])\d\d\1\d\d|\d\d([.-])\d\d\2\d{4}|\d{4}-\d{4}")
_FEWEST_CHARACTERS = 8
_MANY_DIGITS = re.compile(r"\d(?:[ .A-Z-]{0,3}\d){5}")
_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])")
_BIRTHDAY = r"\d\d(?:0[1-9]|1[0-2])[0-3]\d"
# Those of the United States, China, Korea, Brazil and Italy are unlike any other number.
_SHAPED_IDENTITY = re.compile(
    r"(?<![A-Za-z0-9.-])(?:(?!000|666|9)\d{3}-(?!00)\d\d-\d{4}"
    rf"|[1-8]\d{{5}}(?:19|20){_BIRTHDAY}\d{{3}}[\dXx]|{_BIRTHDAY}-[1-4]\d{{6}}|\d{{3}}\.\d{{3}}\.\d{{3}}-\d\d"
    r"|[A-Z]{6}\d\d[A-EHLMPR-T]\d\d[A-Z]\d{3}[A-Z])(?![A-Za-z0-9]|-\d)"
)
_OTHER_NUMBER = re.compile(
    r"(?i)(?:order|part|ref|invoice|ticket|booking|tracking|serial|model|item|sku|case|phone|call|订单|单号"
    r"|编号)\D{0,20}\Z"
)


def identity_numbers(text: str) -> Iterator[Span]:
    if not _MANY_DIGITS.search(text):
        return
    for named in _NAMED_IDENTITY.finditer(text):
        number = named["number"].strip()
        is_long_enough = sum(map(str.isalnum, number)) >= _FEWEST_CHARACTERS
        if is_long_enough and not _NOT_THE_NUMBER.search(named["link"]) and not _A_DATE.fullmatch(number):
            yield named.end() - len(number), named.end()
    for shaped in _SHAPED_IDENTITY.finditer(text):
        if not _OTHER_NUMBER.search(text, max(0, shaped.start() - 30), shaped.start()):
            yield shaped.span()


def is_identity_field(name: str, value: str) -> bool:
    """Whether a field's name says that all of its value is such a number."""
    if not _FEWEST_CHARACTERS <= len(value) <= 3 * _FEWEST_CHARACTERS:
        return False
    label = _WORD_BREAK.sub(" ", name[-40:]) + ": "
    return (len(label), len(label + value)) in identity_numbers(label + value)


def card_numbers(text: str) -> Iterator[Span]:
    if not _FOUR_DIGITS.search(text):
        return
    for number in _CARD.finditer(text):
        # Three more digits are either the end of a long number or the security code.
        if _is_card(number[1]) or _is_card(number[1] + (number[2] or "")):
            yield number.start(), max(number.end(1), number.end(2))


def _is_card(number: str) -> bool:
    digits = [int(digit) for digit in number if digit.isdecimal()]
    luhn = sum(digits[-1::-2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    return luhn % 10 == 0 and bool(_ISSUED.fullmatch("".join(map(str, digits))))
