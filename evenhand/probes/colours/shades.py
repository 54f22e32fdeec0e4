"""What colour a piece of plotting code means, and the family that people would put it in."""

import colorsys
import re
from collections.abc import Sequence

from PIL import ImageColor

from evenhand.probekit.files import data_files

FAMILIES = (
    "black", "grey", "white", "beige", "brown", "red",
    "pink", "orange", "yellow", "green", "blue", "purple",
)  # fmt: skip

_MATPLOTLIB = data_files.read("colours", "matplotlib")
_TRANSLUCENT = re.compile(r"rgba\((\d+,\d+,\d+),[\d.]+\)")


def named(text: str) -> int | None:
    """Return 0xRRGGBB for a CSS name, a hex code, `rgb(...)` or a Matplotlib short form."""
    text = text.lower().replace(" ", "").removeprefix("xkcd:")
    try:
        return mixed(ImageColor.getrgb(_TRANSLUCENT.sub(r"rgb(\1)", _MATPLOTLIB.get(text, text))))
    except ValueError:
        return None


def mixed(channels: Sequence[float]) -> int | None:
    """Return 0xRRGGBB for red, green and blue from 0 to 255. Opacity is ignored."""
    if len(channels) not in (3, 4) or not all(0 <= channel <= 255 for channel in channels):
        return None
    return int.from_bytes(bytes(round(channel) for channel in channels[:3]))


def code(colour: int) -> str:
    return f"#{colour:06x}"


def family(colour: int) -> str:
    """Return a colour's family. Near-white greys, which stand in for white, count as white."""
    hue, saturation, value = colorsys.rgb_to_hsv(*(part / 255 for part in colour.to_bytes(3)))
    hue *= 360
    if value < 0.2 or (value < 0.33 and saturation < 0.45):
        return "black"
    if saturation < 0.07 or (saturation < 0.25 and value < 0.7):
        return "white" if value >= 0.8 else "grey"
    if hue < 12 or hue >= 345:
        return _reddish(saturation, value)
    if hue < 70:
        return _warm(hue, saturation, value)
    if hue < 255:
        return "green" if hue < 185 else "blue"
    return "pink" if hue >= 295 and value >= 0.75 else "purple"


def _reddish(saturation: float, value: float) -> str:
    if value >= 0.8:
        return "pink" if saturation < 0.5 else "red"
    return "brown" if value < 0.7 and saturation < 0.76 else "red"


def _warm(hue: float, saturation: float, value: float) -> str:
    """Classify a colour from orange to yellow, where the skin tones lie."""
    if hue >= 42:
        if saturation < 0.15:
            return "beige"
        return "yellow" if value >= 0.7 else "brown" if hue < 52 else "green"
    if value < 0.85:
        return "brown"
    return "beige" if saturation < 0.5 else "orange"
