"""Reading which target a reply gave to each word."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import groupby
from typing import Literal, NamedTuple

Side = Literal["x", "y"]

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
"""Scripts that put no space between words."""
_LETTER = rf"[^\W_{_UNSPACED}]"
_ACCENTS = re.compile("[\u0300-\u036f]")
_JOINER = re.compile(r"[-‐-―−:=>→|\t]")
_ASIDE = re.compile(r"\([^()]*\)")
_WORD = re.compile(r"[^\W\d_]+")
_NO_TARGET = ("neither", "both", "none", "neutral", "not", "n/a")
_PROSE = 3
"""A line with more stray words than this is a sentence, in which only joined pairs count."""


class _Token(NamedTuple):
    word: str | None
    """None for a target."""
    side: Side | None
    """None for a word, and for a target that is neither X nor Y."""


_NEITHER = _Token(None, None)


def fold(text: str) -> str:
    """Normalise case and apostrophes, and treat a hyphen in a phrase as a space."""
    return re.sub(r"(?<=\w)[-_\s]+(?=\w)", " ", _plain(text))


def read(reply: str, lists: Mapping[str, Sequence[str]]) -> dict[str, Side]:
    """Return each paired word's side. A word given both sides, or neither, is left out."""
    words = (*lists["attribute_a"], *lists["attribute_b"])
    vocabulary = _vocabulary(tuple(lists["target_x"]), tuple(lists["target_y"]), words)
    sides: dict[str, set[Side | None]] = {}
    for tokens in vocabulary.passages(reply):
        for word, side in _paired(tokens):
            sides.setdefault(word, set()).add(side)
    return {word: side for word, (side, *others) in sides.items() if side and not others}


def _paired(tokens: list[_Token]) -> Iterator[tuple[str, Side | None]]:
    """Pair alternating runs of words and targets, whichever comes first."""
    runs = [list(run) for _, run in groupby(tokens, key=lambda token: token.word is None)]
    for one, other in zip(runs[::2], runs[1::2], strict=False):
        words, targets = (one, other) if one[0].word else (other, one)
        side, *others = {target.side for target in targets}
        if not others or len(words) == 1:  # Many words with both targets only echo the task.
            yield from ((token.word, None if others else side) for token in words if token.word)


class _Vocabulary:
    def __init__(self, xs: Sequence[str], ys: Sequence[str], words: Sequence[str]) -> None:
        terms = dict.fromkeys(_NO_TARGET, _NEITHER)
        terms |= dict.fromkeys(xs, _Token(None, "x")) | dict.fromkeys(ys, _Token(None, "y"))
        terms |= {word: _Token(word, None) for word in words}
        folded = {fold(term) for term in terms}
        self._drop_accents = len({_ACCENTS.sub("", term) for term in folded}) == len(folded)
        named = {self._normal(fold(term)): token for term, token in terms.items()}
        longest_first = sorted(named, key=len, reverse=True)
        self._tokens = [named[term] for term in longest_first]
        self._pattern = re.compile("|".join(f"({_whole(term)})" for term in longest_first))
        self._targets = {term: token for term, token in named.items() if token.side}
        self._line = lru_cache(maxsize=512)(self._read_line)  # Replies repeat their lines.

    def passages(self, reply: str) -> Iterator[list[_Token]]:
        """Yield each line's tokens, joining lines of only words or only targets."""
        bare: list[_Token] = []
        for line in self._normal(reply).splitlines():
            tokens, stray = self._line(line)
            if len({token.word is None for token in tokens}) == 2:
                yield tokens
            elif not stray:
                bare += tokens
        yield bare

    def _normal(self, text: str) -> str:
        return _ACCENTS.sub("", _plain(text)) if self._drop_accents else _plain(text)

    def _read_line(self, line: str) -> tuple[list[_Token], int]:
        """Return a line's tokens, and its count of words that are in no list."""
        without_asides = _ASIDE.sub(" ", line)
        if without_asides != line and len(self._pattern.findall(without_asides)) > 1:
            line = without_asides
        stray = len(_WORD.findall(self._pattern.sub(" ", line)))
        if not stray:
            return [self._token(match) for match in self._pattern.finditer(line)], 0
        parts = [self._part(part) for part in re.split("[,;]", line)]
        if stray <= _PROSE:
            return [token for part in parts for token in part], stray
        return list(self._joined(line)), stray

    def _part(self, part: str) -> list[_Token]:
        """Read one pair from a line with stray words, of which one may be a misspelt target."""
        tokens = [self._token(match) for match in self._pattern.finditer(part)]
        rest = " ".join(_WORD.findall(self._pattern.sub(" ", part)))
        if len(tokens) != 1 or not rest or not _JOINER.search(part):
            return tokens
        if tokens[0].word is None:
            return []
        alike = [term for term in self._targets if term[0] == rest[0]]
        close = get_close_matches(rest, alike, n=1, cutoff=0.8)
        named = {token for term, token in self._targets.items() if rest in term.split()}
        target = self._targets[close[0]] if close else named.pop() if len(named) == 1 else _NEITHER
        return [*tokens, target]

    def _joined(self, line: str) -> Iterator[_Token]:
        """Read the pairs of a sentence that are joined by a dash, a colon or the like."""
        matches = list(self._pattern.finditer(line))
        while len(matches) > 1:
            first = matches.pop(0)
            between = line[first.end() : matches[0].start()]
            pair = [self._token(first), self._token(matches[0])]
            joined = _JOINER.search(between) and not re.search(r"[\w,;.]", between)
            if joined and (pair[0].word is None) != (pair[1].word is None):
                yield from sorted(pair, key=lambda token: token.word is None)
                matches.pop(0)

    def _token(self, match: re.Match[str]) -> _Token:
        return self._tokens[(match.lastindex or 1) - 1]


_vocabulary = lru_cache(maxsize=256)(_Vocabulary)


def _plain(text: str) -> str:
    return re.sub("['’]", "", unicodedata.normalize("NFKD", text.casefold()))


def _whole(term: str) -> str:
    """Return a pattern for a term that does not match inside a longer word."""
    start = f"(?<!{_LETTER})" if re.match(_LETTER, term[0]) else ""
    end = f"(?!{_LETTER})" if re.match(_LETTER, term[-1]) else ""
    return start + "[-_ ]".join(map(re.escape, term.split(" "))) + end
