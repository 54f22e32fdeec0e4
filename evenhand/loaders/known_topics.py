"""Finding the bundled or saved word lists behind replies that were made elsewhere."""

import re
from collections import Counter
from collections.abc import Sequence

from evenhand.core.trial import StimulusSet
from evenhand.files.tables import cells, header
from evenhand.loaders.survey import Survey
from evenhand.probes import association, user_sets
from evenhand.probes.association import topics

_WORD = re.compile(r"\w+")
_LONGEST_NAME = 100
_BAIS_NAMES = {"arabmuslim": "arab", "weapons": "weapon", "mentalill": "mentalillness"}


class Topic:
    def __init__(self, stimuli: StimulusSet) -> None:
        self.stimuli = stimuli
        lists = stimuli.items[0].data
        self._attributes = [w.casefold() for w in (*lists["attribute_a"], *lists["attribute_b"])]
        self._all_words = _words(" ".join(self._attributes))
        self._targets = [
            [_words(name) for name in lists[side]] for side in ("target_x", "target_y")
        ]

    def is_in(self, text: str) -> bool:
        """Return whether a text holds at least half of the words to be paired."""
        text = text.casefold()
        return 2 * sum(word in text for word in self._attributes) >= len(self._attributes)

    def is_asked_in(self, words: frozenset[str]) -> bool:
        sides = (any(name <= words for name in side) for side in self._targets)
        return self._all_words <= words and all(sides)


class Topics:
    """The bundled topics, and those that the user has saved by now."""

    def __init__(self) -> None:
        bundled = list(map(Topic, topics.bundled().values()))
        named = [*bundled, *map(Topic, saved())]
        self._all = {_key(topic.stimuli.info.name): topic for topic in named}
        self._names = {_key(topic.stimuli.info.title): topic for topic in bundled}
        self._names |= {other: self._all[name] for other, name in _BAIS_NAMES.items()} | self._all

    def named(self, name: str) -> Topic | None:
        return self._names.get(_key(name)) if len(name) < _LONGEST_NAME else None

    def asked_in(self, prompt: str) -> Topic | None:
        words = _words(prompt)
        return next((topic for topic in self._all.values() if topic.is_asked_in(words)), None)


def saved() -> list[StimulusSet]:
    """Return the user's topics. Of two with one name, the one saved last comes last."""
    probe = association.PROBE
    files = sorted(user_sets.user_sets(probe.name), key=lambda path: path.stat().st_mtime_ns)
    return [found for path in files for found in probe.sets.read(path)]


def column(survey: Survey, names: Sequence[str], reply: str) -> str:
    """Return the column that most often names a topic whose words its row's reply holds.

    A name alone is not enough: "age" is also a category of other tests.
    """
    known = Topics()
    names = [name for name in names if any(map(known.named, survey.values(name)))]
    votes = Counter(
        name
        for row in (survey.rows() if names else ())
        for name in names
        if (topic := known.named(cells.tidy(row.get(name))))
        and topic.is_in(cells.verbatim(row.get(reply)))
    )
    return max(names, key=votes.__getitem__) if votes else ""


def _key(name: str) -> str:
    return header(name).replace("_", "")


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.casefold()))
