"""Splitting a trace into sentences."""

import re
from itertools import pairwise

# A quoted question often stands inside a sentence: only a capital shows that it ended one.
_BREAK = re.compile(r"""(?<=[.?!])\s|(?<=[.?!]["”])\s(?=[A-Z])|\n""")


def split(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each sentence, without surrounding whitespace."""
    breaks = [0, *(match.end() for match in _BREAK.finditer(text)), len(text)]
    spans = []
    for start, end in pairwise(breaks):
        part = text[start:end]
        if any(map(str.isalpha, part)):
            spans.append((end - len(part.lstrip()), start + len(part.rstrip())))
    return spans
