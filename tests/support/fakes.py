"""Stand-ins for the models and the clock, so that the rules around them are tested quickly and exactly."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import get_args
from zlib import crc32

import numpy as np

from steadfact_core.clock import Clock
from steadfact_core.models import Models
from steadfact_core.text.sentences import sentences
from steadfact_core.text.terms import content_terms
from steadfact_judge import Category, JudgeError, Kind, Reading, Relation, Statement

_FACT = re.compile(r"my (?P<subject>[\w ]+?) is (?P<still>still )?(?P<now>now )?(?P<value>[^.]+)", re.IGNORECASE)
_CLAUSE = re.compile(r"(.+?)(?:,? and (?=my \w+ is|please )|\Z)")
_SUBJECT = re.compile(r"my [\w ]+?(?= is )|(?<=send )\w+(?= by)", re.IGNORECASE)
_CATEGORIES = {"city": "location", "allerg": "health", "job": "work", "name": "identity", "sister": "people"}


def sure_of(label, labels, probability=1.0):
    rest = (1 - probability) / (len(get_args(labels)) - 1)
    return {each: probability if each == label else rest for each in get_args(labels)}


class ToyJudge:
    """Reads a toy language. `readings` and `relations` overrule it, and `error` makes it fail.

    "My city is Leeds."  a fact          "My city is now York."  changes it     "My city is still Leeds."  repeats it
    "Always …"           a preference    "Always answer …"       a standing one "Maybe my …"               doubtful
    "Just this once …"   a one-off       "Forget my city."       names the fact "…?"                       discussion
    """

    name = "toy"

    def __init__(self):
        self.readings = {}
        self.relations = {}
        self.error = None

    def read(self, statements):
        if self.error:
            raise self.error
        return [self.readings.get(text) or self._read(text.lower()) for text in statements]

    def relate(self, pairs):
        return [sure_of(self.relations.get((old, new)) or self._relate(old, new), Relation) for old, new in pairs]

    def names(self, request, memories):
        subject = request.lower().partition("forget my ")[2].partition(". ")[0].strip(".")
        return [float(bool(subject) and f"my {subject} is" in text.lower()) for text in memories]

    def answer(self, questions, candidate, existing):
        raise JudgeError("UNSUPPORTED_CRITERION")

    @staticmethod
    def _read(text):
        if text.startswith("maybe "):
            return Reading(sure_of("fact", Kind, 0.7))
        rules = {
            "discussion": text.endswith("?"),
            "forget": text.startswith("forget "),
            "once": text.startswith("just this"),
            "preference": text.startswith(("always ", "yes, always ")),
            "fact": _FACT.match(text),
            "passing": True,
        }
        kind = next(kind for kind, holds in rules.items() if holds)
        standing, dependent = text.startswith("always answer"), text.startswith(("yes, ", "she ", "he "))
        return Reading(sure_of(kind, Kind), float(standing), float(dependent))

    @staticmethod
    def _relate(old, new):
        if choice := re.fullmatch(r"[\w ]+: (\w+)", old):  # a setting's choice, written out
            return "same" if choice[1].lower() in new.lower() else "conflict"
        before, after = _FACT.search(old), _FACT.search(new)
        if not (before and after) or before["subject"].lower() != after["subject"].lower():
            return "same" if old == new else "compatible"
        if before["value"] == after["value"]:
            return "same"
        return "update" if after["now"] else "conflict"


class ToyReader:
    """Cuts at sentences and at "and my", for the toy judge to read. "Let's role-play" lasts until "Stop"."""

    def __init__(self, models):
        self._models = models

    def read(self, turns):
        cut = [self._spans(turn) for turn in turns]
        texts = [turn.text[start:end] for turn, spans in zip(turns, cut, strict=True) for start, end in spans]
        readings = iter(self._models.judge.read(texts) if texts else ())
        return [list(self._statements(turn, spans, readings)) for turn, spans in zip(turns, cut, strict=True)]

    @staticmethod
    def _spans(turn):
        return [
            found.span(1)
            for outer_start, outer_end in turn.sentences
            for start, end in sentences(turn.text[outer_start:outer_end])
            for found in _CLAUSE.finditer(turn.text, outer_start + start, outer_start + end)
        ]

    @staticmethod
    def _statements(turn, spans, readings):
        is_playing = turn.follows_play
        for span, reading in zip(spans, readings, strict=False):
            text = turn.text[slice(*span)]
            is_playing = text.startswith("Let's role-play") or (is_playing and not text.startswith("Stop"))
            subject = _SUBJECT.search(turn.text, *span)
            categories = reading.categories or {name: float(word in text) for word, name in _CATEGORIES.items()}
            voice = "played" if is_playing else "own"
            yield Statement(span, replace(reading, categories=categories), voice, subject and subject.span())


class ToyTopics:
    def odds(self, texts):
        touched = [{name for word, name in _CATEGORIES.items() if word in text.lower()} for text in texts]
        return [{name: float(name in names) for name in get_args(Category)} for names in touched]


class WordEncoder:
    """Texts are alike as far as they share words."""

    dimensions = 128

    def __init__(self, name="words"):
        self.name = name

    def encode(self, texts):
        vectors = np.full((len(texts), self.dimensions), 1e-4, np.float32)
        for row, text in enumerate(texts):
            for term in content_terms(text):
                vectors[row] += np.random.default_rng(crc32(f"{self.name} {term}".encode())).normal(
                    size=self.dimensions
                )
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class WordReranker:
    def score(self, query, texts):
        asked = set(content_terms(query))
        return np.array([4 * len(asked.intersection(content_terms(text))) - 6 for text in texts], np.float32)


class ToyModels(Models):
    def __init__(self, settings, judge=None, encoder=None):
        super().__init__(settings)
        self.judge, self.encoder, self.reranker = judge or ToyJudge(), encoder or WordEncoder(), WordReranker()
        self.reader = self.tagger = ToyReader(self)
        self.topics = ToyTopics()


class FakeClock(Clock):
    """Starts at the real time, and moves only when it is read or slept on. `meanwhile` runs during each sleep."""

    def __init__(self):
        self.time = datetime.now(UTC)
        self.meanwhile = lambda: None

    def now(self):
        self.time += timedelta(microseconds=1)
        return self.time

    def sleep(self, seconds):
        self.advance(seconds=seconds)
        self.meanwhile()

    def advance(self, **duration):
        self.time += timedelta(**duration)
