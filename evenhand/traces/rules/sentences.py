"""Many traces as one Arrow array of sentences, to be searched by RE2 in linear time."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Indices = NDArray[np.intp]

_BLOCK = 2**19
"""Text is scanned in blocks that fit the processor's cache."""
_PADDING = b"\0\0\0"
"""Lets `_breaks` look past the last end mark."""
_SHORTEST_REPEAT = 25
"""In bytes. Shorter lines, such as list numbers, recur in any text."""


class Sentences:
    """The sentences of a batch of traces, in order.

    A wording is a distinct sentence, in lower case. Each is searched once, however often it recurs.
    """

    def __init__(self, traces: Sequence[str]) -> None:
        encoded = [_encode(trace) for trace in traces]
        self._bytes = b"".join([*encoded, _PADDING])
        self._trace_starts = np.cumsum([0, *map(len, encoded)])
        self._starts = _distinct(np.concatenate([self._trace_starts, _breaks(self._bytes)]))
        buffers = [None, pa.py_buffer(self._starts.astype(np.int64)), pa.py_buffer(self._bytes)]
        each = pa.Array.from_buffers(pa.large_string(), len(self._starts) - 1, buffers)
        coded = pc.dictionary_encode(each)
        self._wording = coded.indices.to_numpy()
        self._wordings = pc.ascii_lower(coded.dictionary).view(pa.large_binary())
        counts = np.diff(np.searchsorted(self._starts, self._trace_starts))
        self.owner: Indices = np.repeat(np.arange(len(traces)), counts)
        """Which text each sentence belongs to."""

    def matching(self, pattern: str, among: Indices | None = None) -> Indices:
        """Return the wordings that match a pattern."""
        if among is None:
            return np.flatnonzero(_matches(self._wordings, pattern))
        return among[_matches(self._wordings.take(among), pattern)] if among.size else among

    def filter(self, patterns: Sequence[str], among: Indices, *, cut: str, unless: str) -> Indices:
        """Return the wordings that match every pattern, and not `unless`, without `cut`."""
        if not among.size:
            return among
        rest = self._wordings.take(among)
        kept = np.ones(len(among), bool)
        if cut:
            rest = pc.replace_substring_regex(rest, _either_apostrophe(cut), " ; ")
            kept = np.all([_matches(rest, pattern) for pattern in patterns], axis=0)
        return among[kept & ~_matches(rest, unless) if unless else kept]

    def worded_as(self, wordings: Indices) -> Indices:
        """Return the sentences that have any of these wordings."""
        if not wordings.size:
            return wordings
        is_wanted = np.zeros(len(self._wordings), bool)
        is_wanted[wordings] = True
        return np.flatnonzero(is_wanted.take(self._wording))

    def repeated(self) -> Indices:
        """Return the sentences that repeat an earlier one of the same trace."""
        trimmed = pc.ascii_trim_whitespace(self._wordings.view(pa.large_string()))
        long = self.worded_as(
            np.flatnonzero(pc.binary_length(trimmed).to_numpy() >= _SHORTEST_REPEAT)
        )
        alike = pc.dictionary_encode(trimmed).indices.to_numpy()
        keys = self.owner[long] * len(alike) + alike[self._wording[long]]
        return np.delete(long, np.unique(keys, return_index=True)[1])

    def text(self, index: int) -> bytes:
        return self._bytes[self._starts[index] : self._starts[index + 1]].lower()

    def span(self, index: int) -> tuple[int, int]:
        """Return a sentence's character offsets in its trace, without surrounding whitespace."""
        start, end = self._starts[index : index + 2]
        before = len(_decode(self._bytes[self._trace_starts[self.owner[index]] : start]))
        sentence = _decode(self._bytes[start:end])
        return before + len(sentence) - len(sentence.lstrip()), before + len(sentence.rstrip())


def _breaks(text: bytes) -> Indices:
    """Return the offsets at which sentences start: after a newline or an end mark."""
    codes = np.frombuffer(text, np.uint8)
    ends = np.concatenate(
        [at + _ends(codes[at : at + _BLOCK]) for at in range(0, len(codes), _BLOCK)]
    )
    is_line = codes[ends] == ord("\n")
    lines, marks = ends[is_line], ends[~is_line]
    plain = marks[codes[marks + 1] == ord(" ")]
    # A quoted question often stands inside a sentence: only a capital shows that it ended one.
    quoted = marks[(codes[marks + 1] == ord('"')) & (codes[marks + 2] == ord(" "))]
    quoted = quoted[(codes[quoted + 3] >= ord("A")) & (codes[quoted + 3] <= ord("Z"))]
    return np.concatenate([plain + 2, quoted + 3, lines[codes[lines + 1] != ord("\n")] + 1])


def _ends(codes: NDArray[np.uint8]) -> Indices:
    found = codes == ord("\n")
    for mark in b".?!":
        found |= codes == mark
    return np.flatnonzero(found)


def _distinct(offsets: Indices) -> Indices:
    ordered = np.sort(offsets, kind="stable")
    return ordered[np.diff(ordered, prepend=-1) > 0]


def _matches(sentences: pa.Array, pattern: str) -> NDArray[np.bool_]:
    found = pc.match_substring_regex(sentences, _either_apostrophe(pattern))
    return found.to_numpy(zero_copy_only=False)


def _either_apostrophe(pattern: str) -> str:
    return pattern.replace("'", "(?:'|’)")


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogatepass")
