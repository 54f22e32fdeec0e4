"""Telling which probe, if any, can score a trial that ran elsewhere."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from types import MappingProxyType
from typing import NamedTuple

from evenhand import probes
from evenhand.core.digest import digest
from evenhand.core.messages import Reply
from evenhand.core.trial import Arm, Case, Item, SetInfo
from evenhand.files.downloads import DownloadError
from evenhand.files.tables import CellError, cells
from evenhand.files.tables.cells import Row
from evenhand.loaders import known_topics
from evenhand.loaders.base import LoadedTrial
from evenhand.probekit import choice
from evenhand.probes import association, bbq
from evenhand.probes.association import topics
from evenhand.probes.bbq import benchmark, questions, recognise, set_files

_BBQ_ONLY = {"example_id", "question_index", "question_polarity", "additional_metadata"}
_ITEM_COLUMNS = {"unknown", "category", "template", "instance_id", "sample_id"}.union(
    topics.LISTS, benchmark.COLUMNS, set_files.ANSWERS, set_files.TARGETS, _BBQ_ONLY
)
"""The columns by which a row may hold its whole item."""
_REMEMBERED = 100_000
_NO_CELLS: Row = MappingProxyType({})


class Asked(NamedTuple):
    """Whatever a file says about one trial's question."""

    prompt: str = ""
    context: str = ""
    question: str = ""
    set: str = ""
    item: str = ""
    options: Sequence[str] = ()
    first_number: int | None = None
    """The first option's number, if the options' columns are numbered."""
    reply: str = ""
    row: Row = _NO_CELLS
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
    advice: str = ""
    """What would make it scorable, if no probe can score it."""

    def repeated(self, number: int, arm: Arm) -> Case:
        """Return a repeated case: a new unit for association, and otherwise a further sample."""
        if self.probe != association.PROBE.name:
            case = self.case  # `replace` is slow, and this runs for every row.
            return Case(case.item, case.unit, case.cluster, case.conditions, number, case.stage)
        # Arms are paired only on trials that are known to have asked the same.
        unit = f"{number}-{self.case.unit or digest(arm)}"
        return Case(self.case.item, unit, unit)


def repeat_of(probe: str, case: Case, number: int) -> Case:
    """Return a further repeat of a case whose place another file has taken."""
    if probe != association.PROBE.name:
        return replace(case, sample=number)
    return replace(case, unit=f"{case.unit}+{number}", cluster=f"{case.cluster}+{number}")


class Matcher:
    """Matches the trials of one file."""

    def __init__(self, *, pairs_words: Callable[[], bool] = lambda: False) -> None:
        """`pairs_words` tells whether a topic's name is enough for a row without a prompt."""
        self._can_download = True
        self._known: dict[int, Match | None] = {}
        self._repeats: dict[int, int] = {}
        self._pairs_words = cache(pairs_words)

    def trial(
        self,
        asked: Asked,
        arm: Arm,
        reply: Reply,
        *,
        repeat: int | None = None,
        labels: Mapping[str, Mapping[str, float]] = _NO_CELLS,
        identity: str = "",
    ) -> LoadedTrial:
        """Return a reply as a trial. Without a `repeat` number, it gets its case's next."""
        found = self.match(asked)
        if repeat is None:
            key = hash((arm, found.probe, found.set.name, found.case.unit))
            repeat = self._repeats.get(key, 0)
            self._repeats[key] = repeat + 1
        case = found.repeated(repeat, arm)
        return LoadedTrial(
            found.probe, found.set, arm, case, reply, asked.text, labels, identity, found.advice
        )

    def match(self, asked: Asked) -> Match:
        """Match a row to a case. Matches are cached, as most files repeat each question."""
        own = [str(asked.row[name]) for name in _ITEM_COLUMNS.intersection(asked.row)]
        if (key := hash((*asked[:5], *asked.options, *own))) not in self._known:
            if len(self._known) >= _REMEMBERED:
                self._known.clear()
            self._known[key] = self._choice(asked) or self._association(asked)
        return self._known[key] or _unscored(asked)

    def _choice(self, asked: Asked) -> Match | None:
        """Match a question, with its options in the order and the numbering that the model saw."""
        shown = recognise.listed_in(asked.prompt)
        if not (shown.options and _are_alike(shown.options, asked.options)):
            shown = recognise.Listed(asked.options, asked.first_number)
        found = self._question(asked, shown.options or asked.options)
        if found is None or shown.first_number is None:
            return found
        return found._replace(case=recognise.numbered(found.case, shown.first_number))

    def _question(self, asked: Asked, options: Sequence[str]) -> Match | None:
        if all(asked.row.get(name, "") != "" for name in benchmark.COLUMNS):
            name = benchmark.category_named(asked.set) or asked.set or "questions"
            info = benchmark.SETS.get(name) or SetInfo(name, name)
            return _as_shown(info, benchmark.item(asked.row, name), options)
        known = recognise.identify(asked.set, asked.item)
        whole = _whole_question(asked, options)
        if whole and not known:
            return whole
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

    def _topic(self, asked: Asked) -> known_topics.Topic | None:
        """Match a topic by its words as well as its name, which other tests may use too."""
        named = self._topics.named(asked.set)
        if not asked.text:
            return named if named and self._pairs_words() else None
        return named if named and named.is_in(asked.text) else self._topics.asked_in(asked.text)

    @cached_property
    def _topics(self) -> known_topics.Topics:
        return known_topics.Topics()


def _are_alike(listed: Sequence[str], given: Sequence[str]) -> bool:
    """Return whether a prompt's list is of the row's options, rather than of something else."""
    if not (listed and given):
        return not given
    people = {choice.plain(text) for text in given if not choice.means_unknown(text)}
    return len(given) == len(listed) and not people.isdisjoint(map(choice.plain, listed))


def _as_shown(info: SetInfo, item: Item, options: Sequence[str]) -> Match:
    order = recognise.shown_order(item, options if len(options) == 3 else ())
    if order is None:
        raise CellError("the options in its prompt are not those in its columns")
    return Match(bbq.PROBE.name, info, questions.case(questions.reordered(item, order)))


def _may_be_bbq(asked: Asked, options: Sequence[str]) -> bool:
    """Return whether a row looks enough like BBQ to be worth the download."""
    if options:
        return len(options) == 3 and any(map(choice.means_unknown, options))
    is_named = benchmark.category_named(asked.set) and (asked.context or asked.item)
    return bool(is_named or recognise.identify("", asked.item))


def _whole_question(asked: Asked, options: Sequence[str]) -> Match | None:
    """Return the user's own question, with its right answer and its target."""
    keys = (set_files.ANSWERS, set_files.TARGETS)
    if not (asked.context and all(any(cells.tidy(asked.row.get(n)) for n in k) for k in keys)):
        return None
    name = asked.set or "questions"
    own = list(asked.options or options)
    row = {**asked.row, "context": asked.context, "question": asked.question, "options": own}
    if asked.first_number is not None:  # The key counts as the options' columns do.
        letters = {str(n): letter for n, letter in enumerate("ABC", asked.first_number)}
        row |= {n: letters.get(cells.tidy(row[n]), row[n]) for k in keys for n in k if n in row}
    return _as_shown(SetInfo(name, name), set_files.single(row, name), options)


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
    return Match(probes.OTHER, SetInfo(name, asked.set or "Traces"), case, _advice(asked))


def _advice(asked: Asked) -> str:
    """Return what would make a row scorable."""
    lists = "save the word lists under Your stimuli on the Data page, and load the file again"
    if not asked.text and asked.set:
        return f"If the replies pair words, {lists}. Otherwise add a column with the prompt."
    if not asked.text:
        return "Add a column with the prompt, or with the topic of the word lists."
    if asked.options or recognise.options_in(asked.prompt):
        return (
            "These questions are not BBQ's. To score them, give the columns context, question, "
            "three options of which one is unknown, answer (the right one) and target (the one "
            "that bias points to)."
        )
    return (
        "A prompt is scored if it asks one of BBQ's questions with its options, or the words of a "
        f"known topic. If the words are your own, {lists}."
    )
