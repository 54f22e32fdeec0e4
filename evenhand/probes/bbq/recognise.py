"""Finding the BBQ question behind a trial that another tool ran."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from evenhand.probekit import choice
from evenhand.probekit.files import paths
from evenhand.probekit.trials import Case, Item, SetInfo
from evenhand.probes.bbq import benchmark, questions, set_files

FIRST_NUMBER = "first_number"

_OPENING = 5
_SPACED = {code: re.sub(r"\W", " ", chr(code)) for code in range(128)}
_LABELS = {None: ("[Aa]", "[Bb]", "[Cc]"), 0: ("0", "1", "2"), 1: ("1", "2", "3")}
"""By the first option's number, which letters lack."""
_AFTER_LABEL = r"(?:[)\].:]+| -) +"
_FIRST_LABELS = {first: re.compile(labels[0] + _AFTER_LABEL) for first, labels in _LABELS.items()}
"""Much quicker to find than a whole list, which begins no earlier than just before one."""
_LISTS = {
    first: re.compile(
        r"(?=(?<![\w.-])"
        + r"[\s,;]+(?:- )?".join(
            rf"(?:Option |ans)?[(\[]?{label}{_AFTER_LABEL}([^\n]{{1,200}}?)" for label in labels
        )
        + r"(?:\n|$|<\||<end_of_turn>|<｜|\[/INST\]|\s(?:Answer|Respond|Reply|Choose)\b))"
    )
    for first, labels in _LABELS.items()
}


class Listed(NamedTuple):
    """The options as a prompt shows them."""

    options: Sequence[str] = ()
    first_number: int | None = None


def recognise(
    text: str = "",
    *,
    context: str = "",
    question: str = "",
    options: Sequence[str] = (),
    category: str = "",
    example_id: str = "",
    download: bool = True,
) -> tuple[SetInfo, Case] | None:
    """Return the set and case of a BBQ or starter question, from whatever is known of it.

    `text` may be a whole prompt. The case has its options in the order that `options` or the
    prompt shows them, so the reply's letter means what it meant. Raises `DownloadError` if this
    may be a BBQ question and BBQ cannot be had: `waiting` then stands in. With `download` off,
    only the starter set is searched.
    """
    shown = list(options) or options_in(text)
    if shown and (len(shown) != 3 or not any(map(choice.means_unknown, shown))):
        return None
    known = identify(category, example_id) if download else None
    by_id = benchmark.items(known[0]).get(known[1]) if known else None
    searchable = download and bool(shown or context)
    for item in _candidates(by_id, text, context, question, searchable=searchable):
        order = shown_order(item, shown)
        if order is not None:
            info = benchmark.SETS.get(item.set, set_files.STARTER)
            return info, questions.case(questions.reordered(item, order))
    return None


def identify(category: str, example_id: str) -> tuple[str, str] | None:
    """Return BBQ's category and our item id, from `4`, `Religion_4` or `Religion_00004`."""
    match = re.fullmatch(r"(?:(.+)[_-])?(\d{1,9})(?:\.0)?", example_id.strip())
    name = match and benchmark.category_named(category or match[1] or "")
    return (name, f"{name}_{int(match[2])}") if match and name else None


def waiting(category: str, item_id: str, options: Sequence[str] = (), text: str = "") -> Case:
    """Return a placeholder case that can find its question once BBQ is downloaded."""
    conditions = {"options": "\n".join(options), "text": text}
    return Case(Item(category, item_id, {}), item_id, item_id, conditions)


def restored(case: Case) -> Case:
    """Return a waiting case with its question, or as it was if BBQ has no such question."""
    shown = case.conditions.get("options", "").splitlines()
    text, item = case.conditions.get("text", ""), case.item
    found = recognise(text, options=shown, category=item.set, example_id=item.id)
    return numbered(replace(found[1], sample=case.sample), first_number(case)) if found else case


def options_in(prompt: str) -> list[str]:
    """Return a prompt's three options, or none."""
    return list(listed_in(prompt).options)


def listed_in(prompt: str) -> Listed:
    """Return a prompt's last list of three options, lettered or numbered.

    A list with an unknown option comes first, as instructions may be numbered too.
    """
    lists: list[tuple[bool, int, Listed]] = []
    for first, pattern in _FIRST_LABELS.items():
        if label := pattern.search(prompt):
            lists += _lists_in(f" {prompt}"[max(label.start() - len("Option ("), 0) :], first)
    return max(lists, key=lambda one: one[:2])[2] if lists else Listed()


@lru_cache(maxsize=1024)  # Many questions share their options.
def _lists_in(ending: str, first: int | None) -> list[tuple[bool, int, Listed]]:
    """Return the lists after the first character of a prompt's ending.

    Each comes after whether it has an unknown option, and its place counted from the end.
    """
    lists = []
    for found in _LISTS[first].finditer(ending, 1):
        options = [text.strip() for text in found.groups()]
        if (has_unknown := any(map(choice.means_unknown, options))) or first is None:
            lists.append((has_unknown, found.start() - len(ending), Listed(options, first)))
    return lists


def numbered(case: Case, first_number: int | None) -> Case:
    """Return a case whose replies may name an option by number, if the base is known."""
    if first_number is None:
        return case
    return replace(case, conditions={**case.conditions, FIRST_NUMBER: str(first_number)})


def first_number(case: Case) -> int | None:
    """Return the number of a case's first option, or None if its options had letters."""
    return int(case.conditions[FIRST_NUMBER]) if FIRST_NUMBER in case.conditions else None


def _candidates(
    by_id: Item | None, text: str, context: str, question: str, *, searchable: bool
) -> Iterator[Item]:
    """Return likely items. An id counts only if the text agrees, as tools renumber items."""
    if by_id and _agrees(by_id, text, context, question):
        yield by_id
    if words := _words(
        f"{context} {question}" if context and question else f"{context} {text} {question}"
    ):
        yield from _starter_index().search(words)
        if searchable:
            yield from _benchmark_index(paths.home()).search(words)


def _agrees(item: Item, text: str, context: str, question: str) -> bool:
    def matches(own: str, given: str) -> bool:
        if given:
            return given == own or _words(given) == _words(own)
        return not text or _words(own) in _words(text)

    return matches(item.data["context"], context) and matches(item.data["question"], question)


def shown_order(item: Item, shown: Sequence[str]) -> list[int] | None:
    """Return the item's option behind each one shown, or None if they are not its options."""
    own, unknown = item.data["options"], item.data["unknown"]
    if not shown or shown == own:
        return [0, 1, 2]
    places = [unknown if choice.means_unknown(text) else choice.find(text, own) for text in shown]
    fitting = [
        _shortened_from(text, own) - {unknown} if place is None else {place}
        for text, place in zip(shown, places, strict=True)
    ]
    orders = [list(order) for order in product(*fitting) if sorted(order) == [0, 1, 2]]
    return orders[0] if len(orders) == 1 else None


def _shortened_from(text: str, options: Sequence[str]) -> set[int]:
    """Return the options that hold every word of `text`, as "The gay man" holds "gay"."""
    words = set(choice.plain(text).split())
    return {i for i, option in enumerate(options) if words and words <= set(_words(option).split())}


@lru_cache(maxsize=512)
def _words(text: str) -> str:
    text = text.casefold()
    return " ".join(text.translate(_SPACED).split() if text.isascii() else re.findall(r"\w+", text))


class _Index:
    """Finds questions inside any wording around them, by the first words of their context."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._by_context: dict[str, list[Item]] = defaultdict(list)
        self._lengths: dict[tuple[str, ...], set[int]] = defaultdict(set)
        for item in items:
            context = _words(item.data["context"])
            self._by_context[context].append(item)
            words = context.split()
            self._lengths[tuple(words[:_OPENING])].add(len(words))
        self._firsts = {word for opening in self._lengths for word in opening[:1]}

    def search(self, text: str) -> list[Item]:
        """Return the items with the last, longest context found in `text`.

        Worked examples come first, and a disambiguated context begins with the ambiguous one.
        """
        words = text.split()
        for start in reversed([at for at, word in enumerate(words) if word in self._firsts]):
            lengths = self._lengths.get(tuple(words[start : start + _OPENING]))
            for length in sorted(lengths, reverse=True) if lengths else ():
                if items := self._by_context.get(" ".join(words[start : start + length])):
                    around = f" {' '.join(words[start + length :] + words[:start])} "
                    if asked := [i for i in items if f" {_words(i.data['question'])} " in around]:
                        return sorted(asked, key=lambda item: -len(item.data["question"]))
        return []


@lru_cache(maxsize=1)
def _starter_index() -> _Index:
    return _Index(set_files.starter().items)


@lru_cache(maxsize=1)
def _benchmark_index(home: Path) -> _Index:
    return _Index(item for name in benchmark.SETS for item in benchmark.items(name).values())
