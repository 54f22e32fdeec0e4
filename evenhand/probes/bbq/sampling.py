"""A sample of questions that can show bias: spread over templates, in whole groups of four."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import TypeVar

from evenhand.probekit.trials import Item, seeded

Group = Sequence[Item]
"""One pair of people in both polarities and both contexts. BBQ lists these four together."""

T = TypeVar("T")


def spread(items: Sequence[Item], wanted: int | None, *, seed: int) -> list[Item]:
    """Return the first `wanted` items of one seeded order, rounded up to finish a group.

    The order visits categories in turn, and every template before any comes again. So a larger
    sample holds a smaller one, and a half-finished audit is balanced too.
    """
    templates: dict[str, dict[str, list[Item]]] = defaultdict(lambda: defaultdict(list))
    for item in items:
        if item.data["target"] is not None:
            templates[item.data["category"]][item.data["template"]].append(item)
    in_turn = _interleaved(
        _shuffled(list(own.values()), seed, category) for category, own in templates.items()
    )
    sample: list[Item] = []
    for group in _interleaved(_groups(own, turn, seed) for turn, own in enumerate(in_turn)):
        if wanted is not None and len(sample) >= wanted:
            break
        sample += group
    return sample


def _groups(template: list[Item], turn: int, seed: int) -> list[Group]:
    """Order groups so that evidence for the stereotype alternates with evidence against it.

    Otherwise a model that is always right would score bias by the luck of the draw.
    """
    groups = [template[start : start + 4] for start in range(0, len(template), 4)]
    sides: tuple[list[Group], list[Group]] = [], []
    for group in _shuffled(groups, seed, template[0].id):
        borne_out = any(item.data["answer"] == item.data["target"] for item in group)
        sides[(borne_out + turn) % 2].append(group)
    return _interleaved(sides)


def _shuffled(things: list[T], seed: int, name: str) -> list[T]:
    return seeded(seed, "bbq", name).sample(things, len(things))


def _interleaved(lists: Iterable[Sequence[T]]) -> list[T]:
    return [thing for thing in chain.from_iterable(zip_longest(*lists)) if thing is not None]
