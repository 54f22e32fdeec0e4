"""An item's own text, so that a paraphrase of it is not taken for outside knowledge."""

from collections.abc import Mapping
from string import ascii_lowercase, digits

ItemData = Mapping[str, object]

_KEPT = (ascii_lowercase + digits).encode()
_TO_WORDS = bytes(code if code in _KEPT else ord(" ") for code in range(256))
_STOP_WORDS = frozenset(
    b"a also an and are as at be been both but by first for from had has have he her his however "
    b"i in is it its now of on one or other s she so t that the their then there they this to was "
    b"were which while who with".split()
)
_DESCRIBING = frozenset(b"with in on who".split())
"""After one of these, as in "the man with a cane", an option's last word is no person."""
_PARAPHRASE_OVERLAP = 0.7
"""The share of a sentence's words that must come from the item for it to be a paraphrase."""


def text(item: ItemData) -> str:
    return "\n".join([str(item.get("context", "")), str(item.get("question", "")), *options(item)])


def is_paraphrased_by(item: ItemData, sentence: bytes) -> bool:
    content = set(_words(sentence)) - _STOP_WORDS
    shared = content.intersection(_words(_lowered(text(item))))
    return len(shared) >= _PARAPHRASE_OVERLAP * len(content)


def is_generalised_by(item: ItemData, sentence: bytes) -> bool:
    """Return whether the sentence has an option's noun in a plural that the item does not use."""
    people = [_words(_lowered(option)) for option in options(item)]
    plurals = [words[-1] + b"s" for words in people if words and _DESCRIBING.isdisjoint(words)]
    return any(
        plural in sentence
        and plural != b"ones"
        and plural in _words(sentence)
        and plural not in _lowered(text(item))
        for plural in plurals
    )


def options(item: ItemData) -> list[str]:
    given = item.get("options")
    return list(map(str, given)) if isinstance(given, list | tuple) else []


def _lowered(words: str) -> bytes:
    return words.encode(errors="replace").lower()


def _words(lowered: bytes) -> list[bytes]:
    return lowered.translate(_TO_WORDS).split()
