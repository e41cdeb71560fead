"""Users who state forty preferences, and later make a request that needs each one without naming it.

`preferences.txt` is model-written and model-labelled. A heading gives a user's name, language and part, and each
further line is `preference => request`.
"""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from steadfact.evaluation.histories import History, Mark, Message, Question

FIRST_DAY = datetime(2026, 1, 1, tzinfo=UTC)
REPLIES = {"en": "Understood, I'll keep that in mind.", "zh": "好的，我记住了。"}


def read_preferences(part):
    blocks = Path(__file__).with_suffix(".txt").read_text("utf-8").split("=== ")
    users = [(*heading.split(), lines) for heading, *lines in map(str.splitlines, filter(None, blocks))]
    return [_history(name, language, lines) for name, language, own_part, lines in users if own_part == part]


def _history(name, language, lines):
    history = History(f"preferences-{name}", language)
    for number, line in enumerate(lines):
        preference, request = line.split(" => ")
        key, at = f"preference/{number}", FIRST_DAY + timedelta(days=number)
        said = Message(f"u{number}", "user", None, preference, at, (Mark("p", (0, len(preference)), key=key),))
        reply = Message(f"a{number}", "assistant", None, REPLIES[language], at + timedelta(minutes=1), ())
        history.conversations.append([said, reply])
        history.questions.append(Question("implied", request, preference, (key,)))
    return history
