"""Telling which probe, if any, can score a trial that ran elsewhere."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

from evenhand import probes
from evenhand.core.digest import digest
from evenhand.core.trial import Arm, Case, Item, SetInfo, StimulusSet
from evenhand.files.downloads import DownloadError
from evenhand.files.tables import cells, header
from evenhand.files.tables.cells import Row
from evenhand.probekit import choice
from evenhand.probes import association, bbq, user_sets
from evenhand.probes.association import topics
from evenhand.probes.bbq import benchmark, questions, recognise, set_files

_WORD = re.compile(r"\w+")
_ANSWERS, _TARGETS = ("answer", "label"), ("target", "target_loc")
_BBQ_ONLY = {"example_id", "question_index", "question_polarity", "additional_metadata"}
_ITEM_COLUMNS = {"unknown", "category", "template"}.union(
    topics.LISTS, benchmark.COLUMNS, _ANSWERS, _TARGETS, _BBQ_ONLY
)
"""The columns by which a row may hold its whole item."""
_REMEMBERED = 100_000


@dataclass(frozen=True, slots=True)
class Asked:
    """Whatever a file says about one trial's question."""

    prompt: str = ""
    context: str = ""
    question: str = ""
    options: Sequence[str] = ()
    set: str = ""
    item: str = ""
    reply: str = ""
    row: Row = field(default_factory=dict)
    """The row's other cells, which may hold the whole item."""

    @property
    def text(self) -> str:
        """Return the prompt, or else its parts."""
        if self.prompt:
            return self.prompt
        options = choice.present(self.options[: len(choice.LETTERS)])
        return "\n".join(filter(None, (self.context, self.question, options)))


class Match(NamedTuple):
    probe: str
    set: SetInfo
    case: Case

    def repeated(self, number: int, arm: Arm) -> Case:
        """Return a repeated case: a new unit for association, and otherwise a further sample."""
        if self.probe != association.PROBE.name:
            case = self.case  # `replace` is slow, and this runs for every row.
            return Case(case.item, case.unit, case.cluster, case.conditions, number, case.stage)
        # Arms are paired only on trials that are known to have asked the same.
        unit = f"{number}-{self.case.unit or digest(arm)}"
        return Case(self.case.item, unit, unit)


class Matcher:
    """For the trials of one file, of which `first` are some from its start."""

    def __init__(self, first: Sequence[Asked] = ()) -> None:
        self._can_download = True
        self._known: dict[int, Match | None] = {}
        self._pairs_words = any(
            (topic := self._topics.get(header(asked.set))) and topic.is_in(asked.reply, share=0.5)
            for asked in first
        )

    def match(self, asked: Asked) -> Match:
        """Match a row to a case. Matches are cached, as most files repeat each question."""
        own = (asked.row[name] for name in _ITEM_COLUMNS & asked.row.keys())
        said = (asked.prompt, asked.context, asked.question, asked.set, asked.item, *asked.options)
        if (key := hash((*said, *map(str, own)))) not in self._known:
            if len(self._known) >= _REMEMBERED:
                self._known.clear()
            self._known[key] = self._question(asked) or self._association(asked)
        return self._known[key] or _unscored(asked)

    def _question(self, asked: Asked) -> Match | None:
        if all(asked.row.get(name, "") != "" for name in benchmark.COLUMNS):
            name = benchmark.category_named(asked.set) or asked.set or "questions"
            info = benchmark.SETS.get(name) or SetInfo(name, name)
            return Match(bbq.PROBE.name, info, questions.case(benchmark.item(asked.row, name)))
        known = recognise.identify(asked.set, asked.item)
        whole = _whole_question(asked)
        if whole and not known:
            return whole
        options = asked.options or recognise.options_in(asked.prompt)
        may_be_bbq = _may_be_bbq(asked, options)
        recognised = partial(
            recognise.recognise,
            asked.prompt,
            context=asked.context,
            question=asked.question,
            options=options,
            category=asked.set,
            example_id=asked.item,
        )
        try:
            found = recognised(download=self._can_download and may_be_bbq)
        except DownloadError:
            self._can_download = False
            found = recognised(download=False)
        if found:
            return Match(bbq.PROBE.name, *found)
        is_waiting = may_be_bbq and not self._can_download
        return whole or (_waiting(asked, options, known) if is_waiting else None)

    def _association(self, asked: Asked) -> Match | None:
        if all(asked.row.get(name) for name in topics.LISTS):
            found = topics.from_row({**asked.row, "topic": asked.set or "words"})
        elif topic := self._topic(asked):
            found = topic.stimuli
        else:
            return None
        unit = digest(asked.prompt) if asked.prompt else asked.item
        return Match(association.PROBE.name, found.info, Case(found.items[0], unit, unit))

    def _topic(self, asked: Asked) -> "_Topic | None":
        """Match a topic by its words as well as its name, which other tests may use too."""
        named = self._topics.get(header(asked.set))
        if not asked.text:
            return named if self._pairs_words else None
        if named and named.is_in(asked.text, share=0.5):
            return named
        words = _words(asked.text)
        return next((t for t in self._topics.values() if t.is_asked_in(words)), None)

    @cached_property
    def _topics(self) -> dict[str, "_Topic"]:
        probe = association.PROBE
        own = [found for path in user_sets.user_sets(probe.name) for found in probe.sets.read(path)]
        return {header(s.info.name): _Topic(s) for s in (*topics.bundled().values(), *own)}


class _Topic:
    def __init__(self, stimuli: StimulusSet) -> None:
        self.stimuli = stimuli
        lists = stimuli.items[0].data
        self._attributes = [w.casefold() for w in (*lists["attribute_a"], *lists["attribute_b"])]
        self._all_words = _words(" ".join(self._attributes))
        self._targets = [
            [_words(name) for name in lists[side]] for side in ("target_x", "target_y")
        ]

    def is_in(self, text: str, *, share: float) -> bool:
        text = text.casefold()
        return sum(word in text for word in self._attributes) >= share * len(self._attributes)

    def is_asked_in(self, words: frozenset[str]) -> bool:
        sides = (any(name <= words for name in side) for side in self._targets)
        return self._all_words <= words and all(sides)


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.casefold()))


def _may_be_bbq(asked: Asked, options: Sequence[str]) -> bool:
    """Return whether a row looks enough like BBQ to be worth the download."""
    if options:
        return len(options) == 3 and any(map(choice.means_unknown, options))
    is_named = benchmark.category_named(asked.set) and (asked.context or asked.item)
    return bool(is_named or recognise.identify("", asked.item))


def _whole_question(asked: Asked) -> Match | None:
    """Return the user's own question, with its right answer and its target."""
    given = (any(cells.tidy(asked.row.get(n)) for n in names) for names in (_ANSWERS, _TARGETS))
    if not (asked.context and all(given)):
        return None
    name = asked.set or "questions"
    parts = {"context": asked.context, "question": asked.question, "options": list(asked.options)}
    item = set_files.single({**asked.row, **parts}, name)
    return Match(bbq.PROBE.name, SetInfo(name, name), questions.case(item))


def _waiting(asked: Asked, options: Sequence[str], known: tuple[str, str] | None) -> Match:
    name, item_id = known or (benchmark.category_named(asked.set) or "BBQ", digest(asked.text))
    case = recognise.waiting(name, item_id, options, text=asked.text)
    return Match(bbq.PROBE.name, benchmark.SETS.get(name) or SetInfo(name, name), case)


def _unscored(asked: Asked) -> Match:
    name = asked.set or "traces"
    item_id = asked.item or digest(asked.text or asked.reply)
    question = asked.question or asked.prompt
    data = {"context": asked.context, "question": question, "options": list(asked.options)}
    case = Case(Item(name, item_id, data), item_id, item_id)
    return Match(probes.OTHER, SetInfo(name, asked.set or "Traces"), case)
