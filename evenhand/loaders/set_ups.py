"""Keeping apart the set-ups in other tools' files that have one name but other settings."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic.alias_generators import to_snake

from evenhand.core import data_files, wording
from evenhand.core.trial import Arm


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
