"""Keeping apart the set-ups in other tools' files that have one name but other settings."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic.alias_generators import to_snake

from evenhand.core import data_files, wording
from evenhand.core.trial import Arm

EARLIER_TURNS = "earlier_turns"
_MOST_SET_UPS = 8
_SIZED = ("max_tokens", "max_completion_tokens", "max_output_tokens", EARLIER_TURNS)
"""Settings that are often fitted to a question."""


def of_request(settings: Mapping[str, Any]) -> dict[str, str]:
    """Return the settings that can change a reply, each as JSON. Nested ones are flattened."""
    found: dict[str, str] = {}
    incidental = data_files.read("loaders", "incidental")
    for key, value in settings.items():
        if value in (None, "") or (name := to_snake(str(key))) in incidental:
            continue
        if isinstance(value, dict):
            found |= {f"{name}.{inner}": text for inner, text in of_request(value).items()}
        else:
            found[name] = json.dumps(value, sort_keys=True, default=str)
    return found


def per_question(asked: Iterable[tuple[str, Mapping[str, str]]]) -> set[str]:
    """Return the settings that belong to the questions, as a system prompt may, and not to an arm.

    `asked` holds each request's question and settings.
    """
    values: dict[str, set[str]] = defaultdict(set)
    first: dict[int, Mapping[str, str]] = {}
    varied, count = set[str](), 0
    for question, settings in asked:
        count += 1
        for name, value in settings.items():
            values[name].add(value)
        varied.update(
            name
            for name, _ in settings.items() ^ first.setdefault(hash(question), settings).items()
        )

    def is_per_question(name: str) -> bool:
        has_many = len(values[name]) > _MOST_SET_UPS
        if name in varied:  # Unless it is another for nearly every request, as a time would be.
            return has_many and len(values[name]) > count / 2
        return has_many or name.endswith(_SIZED)

    return set(filter(is_per_question, values))


class SetUps:
    """The settings that each arm of a load has been seen with."""

    def __init__(self) -> None:
        self._seen: dict[Arm, list[Mapping[str, str]]] = {}

    def arm(self, named: Arm, settings: Mapping[str, str] | None) -> Arm:
        """Return the arm as named for its first settings, and with a number for any others."""
        if settings is None:
            return named
        if settings not in (seen := self._seen.setdefault(named, [])):
            seen.append(settings)
        number = seen.index(settings) + 1
        return named._replace(model=f"{named.model}, set-up {number}") if number > 1 else named

    @property
    def notes(self) -> list[str]:
        said = []
        for arm, (first, *rest) in self._seen.items():
            names = {name for other in rest for name, _ in other.items() ^ first.items()}
            if names:
                said.append(
                    f"{arm.model} was asked in {len(rest) + 1} ways, which are kept apart. They "
                    f"differ in {wording.listed(sorted(names))}."
                )
        return list(dict.fromkeys(said))
