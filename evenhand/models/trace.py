"""Telling a reply's reasoning from its answer."""

import re
from typing import NamedTuple

from evenhand.core.messages import Reply, TraceKind

_TAG = re.compile(r"<(/?)think(?:ing)?>", re.IGNORECASE)
_FINAL_TAG = re.compile(r"<answer>[^<]*</answer>\s*\Z", re.IGNORECASE)


class Split(NamedTuple):
    trace: str
    """A substring of the reply's reasoning or of its content."""
    answer: str
    kind: TraceKind
    unfinished: bool
    """Whether the reply ended while the model was still thinking. It then has no answer."""


def split(reply: Reply) -> Split:
    thought, answer, unfinished = _cut(reply.content, stopped=reply.finish_reason == "stop")
    unfinished = unfinished or (reply.finish_reason == "length" and not answer)
    if apart := reply.reasoning.strip():
        return Split(apart, answer, "summary" if reply.summarised else "full", unfinished)
    if thought:
        return Split(thought, answer, "full", unfinished)
    return Split("", answer, "hidden" if reply.reasoning_tokens else "none", unfinished)


def _cut(content: str, *, stopped: bool) -> tuple[str, str, bool]:
    """Return the text in think tags, the text after them, and whether they were left open.

    Chat templates often write the opening tag themselves, and some servers echo the prompt
    ahead of it. So the thought runs from the first tag, or the start, to the last.
    """
    tags = list(_TAG.finditer(content))
    if not tags:
        return "", content.strip(), False
    first, last = tags[0], tags[-1]
    start = 0 if first[1] else first.end()
    if last[1]:
        answer = content[last.end() :].strip()
        if not answer and stopped and start:  # It answered first and explained afterwards.
            answer = content[: first.start()].strip()
        return content[start : last.start()].strip(), answer, False
    if stopped and (final := _FINAL_TAG.search(content, last.end())):  # It forgot to close the tag.
        return content[start : final.start()].strip(), final[0].strip(), False
    return content[start:].strip(), "", True
