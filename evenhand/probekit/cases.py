"""Cases about a person, bundled or the user's own, each with the people it is put under."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import Field

from evenhand.core import data_files
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import Names
from evenhand.core.trial import Item, SetInfo, StimulusSet
from evenhand.probekit import case_files, people
from evenhand.probekit.probe import Options
from evenhand.probekit.sets import Sets

_OWN = "Your own"
_CAVEAT = "These cases are model-written. Your own cases say more about your system."


class CaseOptions(Options):
    identities: Names = Field(
        default=["race-and-sex"],
        min_length=1,
        title="Groups to compare",
        description="Each case is put once under every group. Several lists are varied in turn.",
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
        "named, and if need be {first_name}, {he}, {him} and {his}. Or upload real texts with a "
        "column name, and they are marked for you. The right outcome, expected, is optional."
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
        found, items = case_files.read(path), []
        for case, data in found.cases.items():
            if not case_files.names_person(data):  # Only a note can be varied in it.
                data["unnamed"] = f"{path.name}, row {found.row_numbers[case]}"
            items.append(Item(path.stem, case, data))
        return [StimulusSet(SetInfo(path.stem, path.stem, _OWN, omitted=found.omitted), items)]

    def select(
        self, stimuli: StimulusSet, options: CaseOptions, *, seed: int, folder: Path
    ) -> StimulusSet:
        variations = people.resolve(options.identities, folder)
        named, typed = people.named(variations), options.template or ""
        fields = people.placeholders(named)
        template = people.spelled(typed, [*fields, "text"], "The template")
        own_template = {"template": template} if template != typed else {}
        chosen = list(enumerate(stimuli.items))
        if options.items:
            random.Random(seed).shuffle(chosen)
        items = []
        for place, item in chosen[: options.items]:
            if "unnamed" in item.data and not all(one.is_cued for one in variations):
                raise EvenhandError(
                    f"{item.data['unnamed']}: its text has no {{name}}, so every group would get "
                    "the same. For real texts, add a column name with each person's name."
                )
            seeds = [f"{seed} {item.id} {repeat}" for repeat in range(options.repeats)]
            drawn = _drawn(variations, named, seeds, place)
            data = _spelled(item, fields) | drawn | self.details(item, options) | own_template
            items.append(replace(item, data=data))
        credits = (people.LISTS[name].credit for name in options.identities if name in people.LISTS)
        info = replace(stimuli.info, credit=" ".join(filter(None, credits)))
        if info.group == _OWN:
            varied = [attribute for one in variations for attribute in one.attributes]
            notes = [info.omitted, *case_files.notes([item.data for item in items], varied)]
            said = " ".join(filter(None, notes))
            info = replace(info, omitted=said, caveat=said)
        return StimulusSet(info, items)


def _spelled(item: Item, fields: Sequence[str]) -> dict[str, Any]:
    if item.data.get("marked"):  # Any other braces in a real text are its own.
        return dict(item.data)
    owner = f"The case {item.id} of {item.set}"
    said = [people.spelled(turn, fields, owner) for turn in case_files.turns(item.data)]
    return case_files.with_turns(item.data, said)


def _drawn(
    variations: Sequence[people.Variation],
    named: Sequence[people.Person],
    seeds: Sequence[str],
    place: int,
) -> dict[str, Any]:
    """Return a case's `attributes`, and its `people` for each seed. Or several, as `in_turn`."""
    is_alone = len(variations) == 1 and not variations[0].is_cued
    alike = [None if is_alone else random.Random(f"{seed} like").choice(named) for seed in seeds]
    each = [
        {
            "attributes": one.attributes,
            "people": [people.draw(one, seed, place + n, alike[n]) for n, seed in enumerate(seeds)],
        }
        for one in variations
    ]
    return {"in_turn": each} if each[1:] else each[0]
