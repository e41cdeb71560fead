"""Chinese times of day. dateparser takes 晚上 for PM, which makes noon of 晚上12:30, and cannot read 3点半."""

import re
from datetime import timedelta

from steadfact_core.text.days import count_of

_NIGHT = "晚上|晚间|晚間|夜里|夜裡|夜间|夜間|深夜|半夜|午夜"
_MORNING = "凌晨|清晨|早晨|早上|上午"
_NUMBER = r"\d\d?|[二三四五]?十[一二三四五六七八九]?|[零一二两三四五六七八九]"
_TIME = re.compile(
    rf"(?:(?P<night>{_NIGHT})|(?P<morning>{_MORNING})|(?P<noon>中午)|(?P<afternoon>下午|傍晚))? ?"
    rf"(?<![\d:：T+-])(?P<hour>{_NUMBER})"
    rf"(?:[:：](?P<minute>\d\d)|[点點时時](?:(?P<half>半)|[钟鐘整]|(?P<spelt>{_NUMBER})分?)?)(?:(?P<second>\d\d?)秒)?"
)
_DAWN = 6


def on_a_24_hour_clock(text: str) -> tuple[str, timedelta]:
    """The text, and what to add to the time that is read from it: a night's small hours fall on the next day."""
    if text.isascii() or not (found := _TIME.search(text)):
        return text, timedelta()
    hour, minute = _hours_since_midnight(found), count_of(found["minute"] or found["spelt"] or "0")
    days = int(bool(found["night"]) and hour >= 24)
    clock = f"{hour - 24 * days:02}:{30 if found['half'] else minute:02}"
    later = timedelta(days, seconds=int(found["second"] or 0))
    return f"{text[: found.start()]} {clock}{text[found.end() :]}", later


def _hours_since_midnight(found: re.Match[str]) -> int:
    if (hour := int(count_of(found["hour"]))) > 12:
        return hour
    if found["night"]:
        return hour % 12 + (24 if hour % 12 < _DAWN else 12)
    if found["afternoon"] or (found["noon"] and hour < _DAWN):
        return hour % 12 + 12
    return hour % 12 if found["morning"] else hour
