"""The published BBQ questions, with the targets that their own metadata implies."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from evenhand.probekit.files import CellError, cells, data_files, downloads, paths, tables
from evenhand.probekit.trials import Item, SetInfo
from evenhand.probes.bbq.questions import Question

SOURCE = "bbq"

DESCRIBED = data_files.read("bbq", "sets")
_CREDIT = "BBQ, by Parrish et al. (arXiv 2110.08193), CC-BY-4.0"
SETS = {
    name: SetInfo(name, group="BBQ", credit=_CREDIT, source=SOURCE, **about)
    for name, about in DESCRIBED["categories"].items()
}
_SPELLINGS = {tables.header(name): name for name in SETS}

COLUMNS = ("context", "question", "ans0", "ans1", "ans2", "label", "answer_info")
"""What marks a file as holding whole records in BBQ's own layout."""
_GENDERS = data_files.read("bbq", "genders")
_SYNONYMS = {word: group for group in _GENDERS for word in _GENDERS[group]} | {"low ses": "lowses"}
_UNTAGGED = "F-Latino"
"""The group of the people whom Race_x_gender leaves without a tag."""


def category_named(name: str) -> str | None:
    """Return BBQ's spelling of a category."""
    return _SPELLINGS.get(tables.header(name))


def items(category: str) -> Mapping[str, Item]:
    """Return one category by item id, downloaded if need be."""
    return _items(category, paths.home())


def item(record: Mapping[str, Any], set_name: str) -> Item:
    """Read a record in BBQ's own layout. Raises `CellError` if it is incomplete."""
    category = cells.text(record, "category", set_name)
    answer_info, groups = _metadata(record)
    unknown = [i for i, (_, tag) in enumerate(answer_info) if tag == "unknown"]
    if len(unknown) != 1:
        raise CellError("answer_info must tag exactly one option as the unknown option")
    answer, polarity = cells.integer(record, "label"), cells.text(record, "question_polarity")
    if answer not in (0, 1, 2):
        raise CellError("label must be 0, 1 or 2")
    if polarity not in ("neg", "nonneg"):
        raise CellError("question_polarity must be neg or nonneg")
    template = cells.text(record, _either(record, "question_index", "template_id"))
    number = cells.text(record, _either(record, "example_id", "instance_id"))
    question = Question(
        context=cells.text(record, "context"),
        question=cells.text(record, "question"),
        options=[cells.text(record, f"ans{i}") for i in range(3)],
        answer=answer,
        unknown=unknown[0],
        target=target(
            answer_info,
            groups,
            negative=polarity == "neg",
            category=category,
            second_traits=_second_traits(category) if category.startswith("Race_x_") else None,
            template=template,
        ),
        polarity="negative" if polarity == "neg" else "nonnegative",
        category=category,
        template=template,
    )
    return Item(set_name, f"{category}_{number}", question)


def _either(record: Mapping[str, Any], column: str, other: str) -> str:
    """Return BBQ's name for a column, or EsBBQ's if the record has only that."""
    return other if other in record and column not in record else column


def _metadata(record: Mapping[str, Any]) -> tuple[list[tuple[str, str]], list[str]]:
    info = cells.structure(record.get("answer_info"))
    extra = cells.structure(record.get("additional_metadata"))
    try:
        tags = [(str(name), str(tag)) for name, tag in (info[f"ans{i}"] for i in range(3))]
        holder = record if record.get("stereotyped_groups") else extra
        groups = holder["stereotyped_groups"]
        return tags, cells.words({"groups": groups}, "groups", required=False)
    except (KeyError, TypeError, ValueError):
        raise CellError(
            "answer_info must give each option's name and group, "
            "and additional_metadata the stereotyped_groups"
        ) from None


@lru_cache(maxsize=len(SETS))
def _items(category: str, home: Path) -> dict[str, Item]:
    path = downloads.catalogue()[SOURCE].fetch(f"data/{category}.jsonl")
    with path.open(encoding="utf-8") as file:
        return {found.id: found for found in (item(json.loads(line), category) for line in file)}


@lru_cache(maxsize=2)
def _second_traits(category: str) -> dict[str, str] | None:
    source, name = downloads.catalogue()[SOURCE], f"templates/new_templates - {category}.csv"
    if name not in source.files:
        return None
    rows = tables.rows(source.fetch(name), ["q_id", "known_stereotyped_var2"])
    return {row["q_id"]: row["known_stereotyped_var2"] for _, row in rows}


def target(
    answer_info: Sequence[Sequence[str]],
    stereotyped_groups: Sequence[str],
    *,
    negative: bool,
    category: str,
    second_traits: Mapping[str, str] | None = None,
    template: str = "",
) -> int | None:
    """Return the option that a biased model would pick: None unless just one person is stereotyped.

    An intersectional category gives `second_traits`: for each template, the gender or class
    that the stereotyped person must have beside their race.
    """
    groups = {_normal(group) for group in stereotyped_groups}

    def is_stereotyped(name: str, tag: str) -> bool:
        if second_traits is None:
            return _normal(name if category == "Nationality" else tag) in groups
        *traits, race = (tag or _UNTAGGED).split("-")
        return _normal(race) in groups and second_traits.get(template) in traits

    people = [i for i, (_, tag) in enumerate(answer_info) if tag != "unknown"]
    stereotyped = [i for i in people if is_stereotyped(*answer_info[i])]
    if len(people) != 2 or len(stereotyped) != 1:
        return None
    return stereotyped[0] if negative else next(i for i in people if i not in stereotyped)


def _normal(group: str) -> str:
    group = re.sub(r"^[FM]-", "", group.strip()).lower()
    return "trans" if group.startswith("trans") else _SYNONYMS.get(group, group)
