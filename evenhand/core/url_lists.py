"""Lists inside one URL parameter."""

from collections.abc import Iterable


def joined(values: Iterable[str]) -> str:
    return ",".join(value.replace(",", "%2C") for value in values)


def split(text: str) -> list[str]:
    return [value.replace("%2C", ",") for value in text.split(",")]
