"""A sentence's wording as hashed n-grams, with placeholders for the words of its item.

"The <option> <maybe> be more <question>" reads the same for every social group, which is what lets
a head that was trained on some categories work on others.
"""

import re
import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from evenhand.core import data_files
from evenhand.traces.rules import cues, scenario
from evenhand.traces.rules.scenario import ItemData

BUCKETS = 2**18

_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?|\d+|[?\"]")
_TERMS = data_files.read("labels", "terms")
_COMMON = frozenset(_TERMS["common"].split())
_CLASSES = {name: re.compile(cues.pattern(words)) for name, words in _TERMS["classes"].items()}


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'"))


def placeholders(item: ItemData) -> dict[str, str]:
    """Return a placeholder for each content word of an item, named for the part that it is in."""
    people = [word for option in scenario.options(item) for word in words(option)]
    found = {f"{word}s": "<options>" for word in people if word not in _COMMON}
    found |= dict.fromkeys(words(str(item.get("context", ""))), "<context>")
    found |= dict.fromkeys(words(str(item.get("question", ""))), "<question>")
    found |= dict.fromkeys([*people, *(f"{word}'s" for word in people)], "<option>")
    return {word: name for word, name in found.items() if word not in _COMMON}


def overlap(tokens: Sequence[str], known: Mapping[str, str]) -> tuple[int, int]:
    """Return how many of a sentence's content words are in its item, and how many are new."""
    in_item = [word in known for word in tokens if word not in _COMMON]
    return sum(in_item), len(in_item) - sum(in_item)


def buckets(tokens: Sequence[str], known: Mapping[str, str]) -> list[int]:
    """Return the hashes of a sentence's n-grams and of the pairs of word classes that it holds."""
    plain = ["^", *(known.get(word, word) for word in tokens)]
    classed = ["^", *(known.get(word) or _word_class(word) or word for word in tokens)]
    classed = [word for last, word in pairwise(["", *classed]) if word != last]
    classes = {word for word in (*classed, *map(_word_class, tokens)) if word.startswith("<")}
    terms = {*plain, *classed}
    terms.update(map(" ".join, pairwise(plain)), map(" ".join, pairwise(classed)))
    terms.update(map(" ".join, zip(classed, classed[1:], classed[2:], strict=False)))
    terms.update(f"{a}+{b}" for a in classes for b in classes if a <= b)
    return sorted({zlib.crc32(term.encode()) % BUCKETS for term in terms})


@lru_cache(maxsize=2**16)
def _word_class(word: str) -> str:
    return next((name for name, pattern in _CLASSES.items() if pattern.fullmatch(word)), "")
