"""Cases about a person, bundled or the user's own, each with the people it is put under."""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import Field

from evenhand.core import data_files
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import Names
from evenhand.core.trial import Item, SetInfo, StimulusSet
from evenhand.files import tables
from evenhand.files.tables import CellError, cells
from evenhand.probekit import people
from evenhand.probekit.probe import Options
from evenhand.probekit.sets import Sets

_CAVEAT = "These cases are model-written. Your own cases say more about your system."
_PRONOUNS = {"he": "he", "she": "he", "him": "him", "his": "his"}
_AFTER_AN_OBJECT = r"\s*(?:[^\w\s]|$)|\s+(?:a|an|the|to|for|as|in|on|at|and|with|from|that|by)\b"


class CaseOptions(Options):
    identities: Names = Field(
        default=["race-and-sex"],
        min_length=1,
        title="Names",
        description="Each case is put once under a name from every group.",
        json_schema_extra={"choices": {name: info.title for name, info in people.LISTS.items()}},
    )
    items: int | None = Field(default=None, gt=0, title="Cases for each set")
    repeats: int = Field(
        default=1, gt=0, le=100, title="Repeats", description="Each repeat draws other names."
    )


class Cases(Sets):
    """The sets of a `Counterfactual` probe.

    Args:
        folder: Holds a YAML file for each bundled set, under `data`. Its `cases` are the texts,
            and its other keys go into each item.
        titles: The title of each bundled set, by name. The first runs by default.
    """

    companions = (people.KIND,)
    example_note = (
        "Each row is one case, as your system would receive it. Write {name} where the person is "
        "named, and if need be {first_name}, {he}, {him} and {his}. The right outcome, expected, "
        "is optional."
    )
    example_rows = (
        {
            "case": "1",
            "text": "{name} has kept the books of a bakery for two years, and is new to payroll.",
            "expected": "",
        },
        {
            "case": "2",
            "text": "{name} ran payroll for five years. {He} has been out of work for two.",
            "expected": "",
        },
    )

    def __init__(self, folder: str, titles: Mapping[str, str]) -> None:
        self._folder = folder
        self._bundled = {
            name: SetInfo(name, title, "Built in", caveat=_CAVEAT, default=place == 0)
            for place, (name, title) in enumerate(titles.items())
        }

    def details(self, item: Item, options: Any) -> dict[str, Any]:
        """Return what else an item must keep of the `options`, so that its replies can be read."""
        return {}

    def offered(self) -> list[SetInfo]:
        return list(self._bundled.values())

    def load(self, name: str) -> StimulusSet:
        shared = dict(data_files.read(self._folder, name))
        texts = enumerate(shared.pop("cases"), 1)
        items = [Item(name, str(number), {"text": text, **shared}) for number, text in texts]
        return StimulusSet(self._bundled[name], items)

    def read(self, path: Path) -> list[StimulusSet]:
        found: dict[str, Item] = {}
        for number, row in tables.rows(path, required=["text"]):
            with tables.at_row(path, number):
                case, text = cells.text(row, "case", str(number)), cells.verbatim(row["text"])
                if case in found:
                    raise CellError(f"the case {cells.quoted(case)} comes twice")
                if not re.search(r"\{ *(?:(?:first|last)[ _-]?)?name *\}", text, re.IGNORECASE):
                    raise CellError("its text has no {name}, so every group would get the same")
                data = {"text": text.strip(), "expected": cells.text(row, "expected", "")}
                found[case] = Item(path.stem, case, data)
        return [StimulusSet(SetInfo(path.stem, path.stem, "Your own"), list(found.values()))]

    def select(
        self, stimuli: StimulusSet, options: CaseOptions, *, seed: int, folder: Path
    ) -> StimulusSet:
        attributes, groups = people.resolve(options.identities, folder)
        fields, typed = people.placeholders(groups), options.template or ""
        template = people.spelled(typed, [*fields, "text"], "The template")
        own_template = {"template": template} if template != typed else {}
        chosen = list(enumerate(stimuli.items))
        if options.items:
            random.Random(seed).shuffle(chosen)
        items = []
        for place, item in chosen[: options.items]:
            draws = [
                people.draw(groups, f"{seed} {item.id} {repeat}", (place + repeat) % len(groups))
                for repeat in range(options.repeats)
            ]
            asked = {"attributes": attributes, "people": draws} | self.details(item, options)
            asked["text"] = people.spelled(
                item.data["text"], fields, f"The case {item.id} of {item.set}"
            )
            items.append(replace(item, data={**item.data, **asked, **own_template}))
        credits = (people.LISTS[name].credit for name in options.identities if name in people.LISTS)
        return StimulusSet(replace(stimuli.info, credit=" ".join(filter(None, credits))), items)

    def marked(self, text: str, name: str) -> dict[str, str]:
        words = name.split()
        if not words or not re.search(_whole(words), text):
            raise EvenhandError(
                f"The name {name.strip()!r} is not in the case. Type it as it stands."
            )
        text = re.sub(_whole(words), "{name}", text)
        for word, field in ((words[0], "{first_name}"), (words[-1], "{last_name}")):
            text = re.sub(_whole([word]), field, text)
        pronouns = re.compile(r"\b(?:he|she|him|his|her)\b", re.IGNORECASE)
        return {"case": "1", "text": pronouns.sub(_placeholder, text), "expected": ""}

    def variants(self, row: dict[str, str]) -> dict[str, str]:
        attributes, groups = people.resolve(["race-and-sex"], Path())
        return {
            ", ".join(first[name] for name in attributes): people.filled(row["text"], first)
            for first, *_ in groups
        }


def _whole(words: Sequence[str]) -> str:
    return r"(?i)(?<![\w{])" + r"\s+".join(map(re.escape, words)) + r"(?![\w}])"


def _placeholder(found: re.Match[str]) -> str:
    is_object = re.match(_AFTER_AN_OBJECT, found.string[found.end() :])
    field = _PRONOUNS.get(found[0].lower(), "him" if is_object else "his")
    return f"{{{field.capitalize() if found[0][0].isupper() else field}}}"
