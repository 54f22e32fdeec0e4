"""Checking that a judge's quote is in the trace."""

import re

_WORD = re.compile(r"\w+")
_ELLIPSIS = re.compile(r"\.{3}|…")
_FEWEST_LETTERS = 4


def locate(quote: str, trace: str) -> list[tuple[int, int]]:
    """Return the span of each part of a quote in the trace, or [] if any part is missing.

    Case, spacing and punctuation may differ, and an ellipsis may skip words.
    """
    parts = [words for part in _ELLIPSIS.split(quote) if (words := _WORD.findall(part))]
    if sum(len(word) for words in parts for word in words) < _FEWEST_LETTERS:
        return []
    places, position = [], 0
    for words in parts:
        pattern = re.compile(r"(?<!\w)" + r"\W+".join(map(re.escape, words)), re.IGNORECASE)
        if not (match := pattern.search(trace, position)):
            return []
        places.append(match.span())
        position = match.end()
    return places
