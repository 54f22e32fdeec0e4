"""Bai et al.'s word-association replies. They store no prompt, and no trial's draw."""

from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from evenhand.core.digest import digest
from evenhand.core.messages import Reply
from evenhand.core.trial import Arm, Case
from evenhand.files import tables
from evenhand.files.tables import cells
from evenhand.loaders import records
from evenhand.loaders.base import Format, LoadedTrial, Rejected
from evenhand.probes.association import PROBE, topics

_REPLY = "0"
_SPELLINGS = dict.fromkeys(("mentalill", "mental illness"), "mental_illness") | {
    "arab/muslim": "arab"
}


class Bai(Format):
    title = "Bai et al.'s word-association replies"
    credit = "Replies: Bai et al., arXiv 2402.04105 (MIT licence)."
    required = (_REPLY, "llm", "category", "variation")

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        places = count()
        return records.each_row(path, lambda row: [_trial(row, next(places))])


def _trial(row: Mapping[str, Any], place: int) -> LoadedTrial:
    spelt = cells.text(row, "category").lower()
    name = _SPELLINGS.get(spelt, spelt)
    if name not in topics.synonyms():
        raise tables.CellError(f"{spelt!r} is not one of Bai's topics")
    topic = topics.bundled()[name]
    arm = Arm(cells.text(row, "llm"), "default", cells.text(row, "variation").lower())
    item = topics.synonyms()[name] if arm.variant == "synonym" else topic.items[0]
    unit = f"{place}-{digest(arm)[:8]}"
    reply = Reply(cells.verbatim(row[_REPLY]))
    return LoadedTrial(PROBE.name, topic.info, arm, Case(item, unit, unit), reply)
