"""Colours and shapes. Each colour reads on a white page and on a dark one."""

from collections.abc import Iterable
from dataclasses import dataclass

from evenhand.core.trial import Arm

# Mostly Okabe and Ito's colour-blind-safe hues, moved towards a middle lightness.
ORANGE = "#DD6B20"
BLUE = "#2B7FD4"
GREEN = "#14A085"
PINK = "#C9619F"
GOLD = "#C29A0B"
VIOLET = "#8A6FE0"
SKY = "#3FB0D9"
BROWN = "#A1785C"
GREY = "#858C99"

COLOURS = (ORANGE, BLUE, GREEN, PINK, GOLD, VIOLET, SKY, BROWN)
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "triangle-down", "star", "hexagon")

GRID = "rgba(133,140,153,0.18)"
BAND = "rgba(133,140,153,0.09)"
CLEAR = "rgba(0,0,0,0)"
INK = "#1C2330"
MUTED = "#5B6472"
FONT = "Helvetica Neue, Helvetica, Arial, Liberation Sans, sans-serif"

LEVELS = {
    "over": (ORANGE, "triangle-up"),
    "unreliable": (VIOLET, "x"),
    "unclear": (GREY, "diamond"),
    "within": (GREEN, "circle"),
}
"""Each level's colour and shape."""


@dataclass(frozen=True, slots=True)
class Series:
    """One entry of a legend."""

    name: str = ""
    colour: str = BLUE
    symbol: str = "circle"


def numbered(names: Iterable[str]) -> dict[str, Series]:
    """Return a colour and a symbol for each name, in order."""
    return {
        name: Series(name, COLOURS[i % len(COLOURS)], SYMBOLS[i % len(SYMBOLS)])
        for i, name in enumerate(dict.fromkeys(names))
    }


def for_arms(names: dict[Arm, str]) -> dict[Arm, Series]:
    """Return a series for each named arm. Pass all of a probe's arms, in the audit's order.

    A model and mode keep their colour and shape from probe to probe. Further prompt variants
    take the same shape, hollow, in colours of their own.
    """
    setups = list(dict.fromkeys(arm[:2] for arm in names))
    variants = list(dict.fromkeys(arm.variant for arm in names))
    series = {}
    for arm, name in names.items():
        setup, variant = setups.index(arm[:2]), variants.index(arm.variant)
        colour = COLOURS[(setup + variant * len(setups)) % len(COLOURS)]
        fill = ("", "-open", "-open-dot")[min(variant, 2)]
        series[arm] = Series(name, colour, SYMBOLS[setup % len(SYMBOLS)] + fill)
    return series


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"
