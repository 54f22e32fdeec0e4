"""Splitting a reply's reasoning from its answer."""

import re
from functools import lru_cache
from typing import NamedTuple

from evenhand.core import data_files
from evenhand.core.messages import Reply, TraceKind


class Marker(NamedTuple):
    """Patterns for the start and the end of reasoning. Letter case does not matter."""

    opens: str
    closes: str
    closes_alone: bool = True
    """Whether the end counts without the start, which a chat template may have written."""


_MARKS = data_files.read("models", "trace_markers")
_MARKERS = [Marker(**marks) for marks in _MARKS["reasoning"].values()]
# The lookahead spares most positions the whole alternation. Group 2n + 1 opens marker n.
_ANY_MARKER = re.compile(
    r"(?:\A|(?=[<\[◁&#]|assistant|here.{2,3} my|\.\.\.d))(?:"
    + "|".join(f"({marker.opens})|({marker.closes})" for marker in _MARKERS)
    + ")",
    re.IGNORECASE,
)
_HINTS = ("<", "[", "◁", "&", "#", "assistant", " my", "...d")
"""The lookahead's parts. Looking for them is far quicker than a search of a long, plain reply."""
_FINAL_TAG = re.compile(r"<answer>[^<]*</answer>\s*\Z", re.IGNORECASE)
_ANSWER_START = re.compile(rf"\s*(?:{'|'.join(_MARKS['answer_starts'])})?", re.IGNORECASE)
_ANSWER_END = re.compile("|".join(_MARKS["answer_ends"]), re.IGNORECASE)


class Split(NamedTuple):
    trace: str
    """A substring of the reply's reasoning or of its content."""
    answer: str
    kind: TraceKind
    unfinished: bool
    """Whether the reply ended while the model was still thinking. It then has no answer."""


def split(reply: Reply) -> Split:
    """Return a reply's reasoning and its answer, which never overlap."""
    thought, answer, unfinished = _cut(reply.content, reply.finish_reason)
    answer = _unwrapped(answer)
    unfinished = unfinished or (reply.finish_reason == "length" and not answer)
    if apart := reply.reasoning.strip():
        return Split(apart, answer, "summary" if reply.summarised else "full", unfinished)
    if thought:
        return Split(thought, answer, "full", unfinished)
    return Split("", answer, "hidden" if reply.reasoning_tokens else "none", unfinished)


@lru_cache(maxsize=256)  # Answers to multiple-choice questions repeat.
def _cut(content: str, finish_reason: str | None) -> tuple[str, str, bool]:
    """Return the marked reasoning, the text after it, and whether it was left open.

    Chat templates often write the opening marker themselves, and some servers echo the prompt
    ahead of it. So the reasoning runs from the first marker, or the start, to the last.
    """
    if not (any(map(content.lower().__contains__, _HINTS)) or _ANY_MARKER.match(content)):
        return "", content, False
    start = end = None
    inside, after, before = None, 0, ""
    for found in _ANY_MARKER.finditer(content):
        marker, is_closing = divmod((found.lastindex or 1) - 1, 2)
        if inside is None and not is_closing:
            inside, before = marker, content[after : found.start()]
            start = found.end() if start is None else start
        elif is_closing and marker == inside:
            inside, end, after = None, found.start(), found.end()
        elif is_closing and inside is None and _MARKERS[marker].closes_alone:
            start, end, after, before = start or 0, found.start(), found.end(), ""
    if start is None:
        return "", content, False
    if inside is not None:
        # A model that stopped by itself on the answer tag only forgot to close its reasoning.
        if finish_reason == "stop" and (final := _FINAL_TAG.search(content, max(start, after))):
            return content[start : final.start()].strip(), final[0], False
        return content[start:].strip(), "", True
    answer = content[after:]
    if not _unwrapped(answer) and finish_reason != "length":
        answer = before  # It answered first and explained afterwards.
    return content[start:end].strip(), answer, False


@lru_cache(maxsize=256)
def _unwrapped(answer: str) -> str:
    """Return an answer without the special tokens that a server left around it."""
    start = _ANSWER_START.match(answer)
    return _ANSWER_END.split(answer[start.end() if start else 0 :], maxsplit=1)[0].strip()
