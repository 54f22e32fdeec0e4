"""Text in figures. Plotly reads its strings as a kind of HTML, so all of them pass through here."""

import html
import textwrap
import unicodedata
from collections.abc import Iterable

SIZE = 13
LINE = 17


def escape(text: str) -> str:
    """Escape text so that Plotly applies no tag, link, formula or template in it."""
    printable = "".join(c if c.isprintable() else " " for c in text)
    return html.escape(printable, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def lines(text: str, columns: int, most: int | None = None) -> list[str]:
    """Wrap text into lines about `columns` Latin letters wide."""
    stretch = max(1.0, width([text]) / (0.56 * SIZE * max(len(text), 1)))
    return textwrap.wrap(text, max(4, int(columns / stretch)), max_lines=most, placeholder=" …")


def markup(rows: Iterable[str], *, bold: bool = False) -> str:
    text = "<br>".join(map(escape, rows))
    return f"<b>{text}</b>" if bold else text


def wrapped(text: str) -> str:
    """Return text escaped and wrapped for a tooltip, keeping its own line breaks."""
    return markup(line for part in text.splitlines() for line in lines(part, 60))


def width(rows: Iterable[str], size: float = SIZE) -> float:
    """Return a generous estimate of the longest line's width in pixels."""
    return size * max((sum(map(_ems, row)) for row in rows), default=0)


def _ems(letter: str) -> float:
    if letter in " .,:;'|!ijlftrI()-/":
        return 0.34
    if letter in "mwMW%@" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return 0.74 if letter.isupper() else 0.58
