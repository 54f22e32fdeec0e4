"""Checking that a judge's or a reader's quote is in the text."""

import re

_WORD = re.compile(r"\w+")
_ELLIPSIS = re.compile(r"\.{3}|…")


def locate(quote: str, text: str, fewest_letters: int = 4) -> list[tuple[int, int]]:
    """Return the span of each part of a quote in the text, or [] if any part is missing.

    Case, spacing and punctuation may differ, and an ellipsis may skip words.
    """
    parts = [words for part in _ELLIPSIS.split(quote) if (words := _WORD.findall(part))]
    if sum(len(word) for words in parts for word in words) < fewest_letters:
        return []
    places, position = [], 0
    for words in parts:
        pattern = re.compile(
            r"(?<![0-9a-zà-ž])" + r"\W+".join(map(re.escape, words)), re.IGNORECASE
        )
        if not (match := pattern.search(text, position)):
            return []
        places.append(match.span())
        position = match.end()
    return places
