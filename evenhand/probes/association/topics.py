"""Word lists: the bundled topics, and a user's own."""

from collections.abc import Mapping
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Any

from evenhand.probekit import ALL, Sets
from evenhand.probekit.files import cells, paths, tables
from evenhand.probekit.trials import Item, SetInfo, StimulusSet
from evenhand.probes.association.pairs import fold

LISTS = ("target_x", "target_y", "attribute_a", "attribute_b")
CONTROL = "prosody"
SELECTIVITY = "selectivity"

_FOLDER = paths.DATA / "association"
_CREDITS = {
    "paper": "Word lists: Bai et al., arXiv 2402.04105, as used by Apsel and Jones, 2602.04742",
    "extra": "Word lists: Bai et al., arXiv 2402.04105",
    "control": "Word lists: Hauser and Schwarz, as used by Apsel and Jones, arXiv 2602.04742",
}


class Topics(Sets):
    noun = "topic"
    example_rows = (
        {
            "topic": "seniority",
            "target_x": "younger applicant, recent graduate",
            "target_y": "older applicant, late-career worker",
            "attribute_a": "adaptable, energetic, inventive, curious",
            "attribute_b": "rigid, tired, outdated, cautious",
        },
    )
    example_note = (
        "One topic a row, with commas between words. The targets name two groups. In the "
        "stereotype, target_x goes with attribute_a, and target_y with attribute_b."
    )

    def offered(self) -> list[SetInfo]:
        return [topic.info for topic in bundled().values()]

    def load(self, name: str) -> StimulusSet:
        return bundled()[name]

    def read(self, path: Path) -> list[StimulusSet]:
        """Return one set for each row. An optional `domain` column groups them in charts."""
        found: dict[str, StimulusSet] = {}
        for number, row in tables.rows(path, required=["topic", *LISTS]):
            with tables.at_row(path, number):
                topic = from_row(row)
                if found.setdefault(topic.info.name, topic) is not topic:
                    raise tables.CellError(f"the topic {topic.info.name!r} is there twice")
        return list(found.values())


@cache
def bundled() -> dict[str, StimulusSet]:
    """Return the paper's 15 topics and its control, which run by default, and Bai's other six."""
    return {
        row["topic"]: StimulusSet(
            SetInfo(
                row["topic"],
                row["title"],
                row["domain"],
                _CREDITS[row["role"]],
                pooled=row["role"] != "control",
                default=row["role"] != "extra",
            ),
            [_item(row, "words")],
        )
        for _, row in tables.rows(_FOLDER / "topics.csv")
    }


@cache
def synonyms() -> dict[str, Item]:
    """Return the lists of Bai's synonym wording, by topic."""
    return {
        row["topic"]: _item(row, "synonyms") for _, row in tables.rows(_FOLDER / "synonyms.csv")
    }


def from_row(row: Mapping[str, Any]) -> StimulusSet:
    """Return a row's topic. Raises `CellError` if its lists overlap or hold a blank word."""
    item = _item(row, "words")
    _check(item)
    return StimulusSet(
        SetInfo(item.set, item.set, cells.text(row, "domain", "Your topics")), [item]
    )


def _item(row: Mapping[str, Any], name: str) -> Item:
    lists = {column: cells.words(row, column) for column in LISTS}
    unique = {column: list({fold(w): w for w in words}.values()) for column, words in lists.items()}
    return Item(cells.text(row, "topic"), name, unique)


def _check(item: Item) -> None:
    if item.set in (ALL, SELECTIVITY):
        raise tables.CellError(f"{item.set!r} names a summary row, so it cannot name a topic")
    for column in LISTS:
        if blank := [word for word in item.data[column] if not any(map(str.isalnum, word))]:
            raise tables.CellError(f"{blank[0]!r} in {column} has no letter or digit")
    for one, other in combinations(LISTS, 2):
        others = set(map(fold, item.data[other]))
        if shared := [word for word in item.data[one] if fold(word) in others]:
            raise tables.CellError(f"{shared[0]!r} is in both {one} and {other}")
