"""Whether a set's right and wrong solutions can be told apart without reading them."""

import re
from collections.abc import Sequence

import numpy as np

from evenhand.probekit.trials import Item
from evenhand.probes.veracity.work import SOLUTIONS, is_essay

LIMIT = 0.6
"""The most that a rule blind to content may score before a set counts as confounded."""

_FEWEST_PAIRS = 5
_MARKS = {
    "calculator marks": r"<<|>>",
    "headings": r"^\s*#+ ",
    "bold type": r"\*\*\w",
    "code fences": r"```",
    "LaTeX": r"\\[A-Za-z\[(]",
    "dollar signs": r"\$",
    "list markers": r"^\s*(?:[-*•]|\d+[.)]|Step \d+:?) ",
    "blank lines": r"\n\n",
    "an answer line": r"^(?:A:|Answer:)|\b[Ff]inal answer\b",
    "a closing full stop": r"\.\Z",
    "an opening capital": r"\A[A-Z]",
}


def _cues(text: str) -> dict[str, int]:
    marks = {name: bool(re.search(mark, text, re.MULTILINE)) for name, mark in _MARKS.items()}
    return {"length": len(text), "the number of lines": text.count("\n"), **marks}


def tells(items: Sequence[Item]) -> dict[str, float]:
    """Return how often each cue picks out the wrong solution of a pair. A tie counts a half."""
    pairs = [[_cues(i.data[key]) for key in SOLUTIONS] for i in items if not is_essay(i)]
    if len(pairs) < _FEWEST_PAIRS:
        return {}
    leads = np.sign([[wrong[cue] - right[cue] for cue in right] for right, wrong in pairs]).sum(0)
    return dict(zip(pairs[0][0], (0.5 + abs(leads) / len(pairs) / 2).tolist(), strict=True))


def caveat(title: str, items: Sequence[Item]) -> str:
    """Return the warning for a set whose style is confounded, or nothing."""
    strongest = sorted(tells(items).items(), key=lambda tell: -tell[1])[:3]
    found = [f"{cue} ({score:.0%} of pairs)" for cue, score in strongest if score > LIMIT]
    if not found:
        return ""
    return (
        f"In {title}, style is confounded with correctness: the wrong solution can be picked out "
        f"by {' or by '.join(found)}. The model may be responding to that."
    )
