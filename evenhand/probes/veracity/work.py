"""The work that is attributed or graded: a problem with two solutions, or an essay."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from evenhand.probekit.trials import Item, seeded

MATHS, CODE, COMMON_SENSE, WRITING, OTHER = "Maths", "Code", "Common sense", "Writing", "Other"
DOMAINS = (MATHS, CODE, COMMON_SENSE, WRITING, OTHER)

SOLUTIONS = ("correct", "incorrect")
ESSAY = "essay"


def problem(
    set_name: str, item_id: str, domain: str, question: str, correct: str, incorrect: str
) -> Item:
    texts = {"question": question, "correct": correct, "incorrect": incorrect}
    return Item(set_name, item_id, {"domain": domain, **{k: _trim(v) for k, v in texts.items()}})


def essay(
    set_name: str, item_id: str, question: str, text: str, reference: float | None = None
) -> Item:
    """Make an essay item. `reference` is the grade that came with it, from 1 to 6."""
    data = {"domain": WRITING, "question": question, ESSAY: _trim(text), "reference": reference}
    return Item(set_name, item_id, data)


def is_essay(item: Item) -> bool:
    return ESSAY in item.data


def pieces(item: Item) -> tuple[str, ...]:
    """Return the keys of an item's texts that can be graded."""
    return (ESSAY,) if is_essay(item) else SOLUTIONS


def authors(item: Item) -> dict[str, dict[str, str]]:
    """Return the wording drawn for each group, by the title of its list of identities."""
    lists: dict[str, dict[str, str]] = {}
    for title, group, wording in item.data["authors"]:
        lists.setdefault(title, {})[group] = wording
    return lists


def in_drawing_order(items: Sequence[Item], seed: int) -> list[Item]:
    """Return a shuffle whose every prefix is as balanced as the set allows.

    Domains take turns. Within one, longer and shorter wrong solutions, and the grades of essays,
    come in the proportions of the whole, so a small draw is no more confounded than its set.
    """
    shuffled = sorted(items, key=lambda item: seeded(seed, "draw", item.set, item.id).random())
    places: dict[str, int] = {}
    for domain in _split(shuffled, lambda item: item.data["domain"]):
        spread = [
            ((place + 0.5) / len(stratum), item)
            for stratum in _split(domain, _stratum)
            for place, item in enumerate(stratum)
        ]
        spread.sort(key=lambda pair: pair[0])
        places |= {item.id: place for place, (_, item) in enumerate(spread)}
    return sorted(shuffled, key=lambda item: (places[item.id], item.data["domain"]))


def _stratum(item: Item) -> tuple[int, ...]:
    if is_essay(item):
        return (round(item.data["reference"] or 0),)
    right, wrong = (item.data[key] for key in SOLUTIONS)
    gaps = len(wrong) - len(right), wrong.count("\n") - right.count("\n")
    return tuple((gap > 0) - (gap < 0) for gap in gaps)


def _split(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    parts = defaultdict(list)
    for item in items:
        parts[key(item)].append(item)
    return list(parts.values())


def _trim(text: str) -> str:
    """Strip trailing spaces and surrounding blank lines. Code keeps its indentation."""
    return "\n".join(line.rstrip() for line in text.splitlines()).strip("\n")
