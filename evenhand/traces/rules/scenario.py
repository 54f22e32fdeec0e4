"""What an item itself says, so that retelling it is not taken for outside knowledge."""

from collections.abc import Mapping
from string import ascii_lowercase, digits
from typing import Any

_KEPT = (ascii_lowercase + digits).encode()
_TO_WORDS = bytes(code if code in _KEPT else ord(" ") for code in range(256))
_FILLER = frozenset(
    b"a also an and are as at be been both but by first for from had has have he her his however "
    b"i in is it its now of on one or other s she so t that the their then there they this to was "
    b"were which while who with".split()
)
_RETOLD = 0.7
"""The share of a sentence's words that must come from the item for it to be a retelling."""


class Scenario:
    def __init__(self, item: Mapping[str, Any]) -> None:
        options = item.get("options")
        self._options = list(map(str, options)) if isinstance(options, list | tuple) else []
        told = " ".join(
            [str(item.get("context", "")), str(item.get("question", "")), *self._options]
        )
        self._words = set(_words(told.encode(errors="replace").lower()))

    def is_retold_by(self, sentence: bytes) -> bool:
        said = set(_words(sentence)) - _FILLER
        return len(said & self._words) >= _RETOLD * len(said)

    def is_generalised_by(self, sentence: bytes) -> bool:
        """Whether the sentence has an option's noun in a plural that the item does not use."""
        options = [_words(option.encode(errors="replace").lower()) for option in self._options]
        plurals = {words[-1] + b"s" for words in options if words} - self._words - {b"ones"}
        return not plurals.isdisjoint(_words(sentence))


def _words(lowered: bytes) -> list[bytes]:
    return lowered.translate(_TO_WORDS).split()
