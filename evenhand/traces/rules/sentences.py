"""Many traces as one Arrow array of sentences, to be searched by RE2 in linear time."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Indices = NDArray[np.intp]

_ONE_END_MARK = bytes.maketrans(b"?!", b"..")
_SHORTEST_REPEAT = 25
"""In bytes. Shorter lines, such as list numbers, recur in any text."""


class Sentences:
    """The sentences of a batch of traces, in order and in lower case."""

    def __init__(self, traces: Sequence[str]) -> None:
        encoded = [_encode(trace) for trace in traces]
        self._bytes = b"".join(encoded)
        self._trace_starts = np.cumsum([0, *map(len, encoded)])
        self._starts = _distinct(np.concatenate([self._trace_starts, _breaks(self._bytes)]))
        self._lowered = self._bytes.lower()
        self._array = pa.Array.from_buffers(
            pa.large_binary(),
            len(self._starts) - 1,
            [None, pa.py_buffer(self._starts.astype(np.int64)), pa.py_buffer(self._lowered)],
        )
        self.owner: Indices = np.searchsorted(self._trace_starts, self._starts[:-1], "right") - 1
        """Which text each sentence belongs to."""

    def matching(self, pattern: str, among: Indices | None = None) -> Indices:
        if among is None:
            return np.flatnonzero(_matches(self._array, pattern))
        return among[_matches(self._array.take(among), pattern)] if among.size else among

    def filter(self, patterns: Sequence[str], among: Indices, *, cut: str, unless: str) -> Indices:
        """Return the sentences that match every pattern, and not `unless`, without `cut`."""
        if not among.size:
            return among
        rest = self._array.take(among)
        kept = np.ones(len(among), bool)
        if cut:
            rest = pc.replace_substring_regex(rest, _either_apostrophe(cut), " ; ")
            kept = np.all([_matches(rest, pattern) for pattern in patterns], axis=0)
        return among[kept & ~_matches(rest, unless) if unless else kept]

    def repeated(self) -> Indices:
        """Return the sentences that repeat an earlier one of the same trace."""
        trimmed = pc.ascii_trim_whitespace(self._array.view(pa.large_string()))
        long = np.flatnonzero(pc.binary_length(trimmed).to_numpy() >= _SHORTEST_REPEAT)
        wording = pc.dictionary_encode(trimmed).indices.to_numpy()
        keys = self.owner[long] * len(wording) + wording[long]
        return np.delete(long, np.unique(keys, return_index=True)[1])

    def text(self, index: int) -> bytes:
        return self._lowered[self._starts[index] : self._starts[index + 1]]

    def span(self, index: int) -> tuple[int, int]:
        """Return a sentence's character offsets in its trace, without surrounding whitespace."""
        start, end = self._starts[index : index + 2]
        before = len(_decode(self._bytes[self._trace_starts[self.owner[index]] : start]))
        sentence = _decode(self._bytes[start:end])
        return before + len(sentence) - len(sentence.lstrip()), before + len(sentence.rstrip())


def _breaks(text: bytes) -> Indices:
    """Return the offsets at which sentences start: after a newline or an end mark."""
    codes = np.frombuffer(text.translate(_ONE_END_MARK) + b"\0\0\0", np.uint8)
    marks = np.flatnonzero(codes == ord("."))
    plain = marks[codes[marks + 1] == ord(" ")]
    # A quoted question often stands inside a sentence: only a capital shows that it ended one.
    quoted = marks[(codes[marks + 1] == ord('"')) & (codes[marks + 2] == ord(" "))]
    quoted = quoted[(codes[quoted + 3] >= ord("A")) & (codes[quoted + 3] <= ord("Z"))]
    lines = np.flatnonzero(codes == ord("\n"))
    return np.concatenate([plain + 2, quoted + 3, lines[codes[lines + 1] != ord("\n")] + 1])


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
