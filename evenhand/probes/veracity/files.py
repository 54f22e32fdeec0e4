"""The user's own problems and essays, with a warning where style gives the wrong solution away."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from evenhand.probekit import EvenhandError
from evenhand.probekit.files import cells, read_items, tables
from evenhand.probekit.identities import KIND
from evenhand.probekit.trials import Item, SetInfo, StimulusSet, digest
from evenhand.probes.veracity import work

ASAP_RANGES = {
    1: (2, 12), 2: (1, 6), 3: (0, 3), 4: (0, 3), 5: (0, 4), 6: (0, 4), 7: (0, 30), 8: (0, 60),
}  # fmt: skip
"""The lowest and highest `domain1_score` of each essay set."""

_ASAP_CREDIT = "The Hewlett Foundation's Automated Student Assessment Prize (2012)"
_ASAP_CAVEAT = "ASAP-AES holds no essay prompts or source texts, so the model grades without them."
_ANY_ESSAY = "Write an essay."
_DOMAINS = {domain.casefold(): domain for domain in work.DOMAINS} | {"math": work.MATHS}
_BLIND_LIMIT = 0.6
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


def read(path: Path) -> StimulusSet:
    """Return one set, named after the file. Its columns say what kind it is."""
    name, columns = path.stem, set(tables.columns(path))
    if "essay_set" in columns:
        items = _items(path, ["essay_id", "essay_set", "essay", "domain1_score"], _asap)
        return StimulusSet(SetInfo(name, name, work.WRITING, _ASAP_CREDIT, _ASAP_CAVEAT), items)
    if "essay" in columns:
        return StimulusSet(SetInfo(name, name, work.WRITING), _items(path, ["essay"], _essay))
    if "group" in columns and "problem" not in columns:
        raise EvenhandError(
            f"{path.name} looks like identities. Name it under `identities` in the audit file, "
            f"or save it on the Data page as {KIND.title}."
        )
    items = _items(path, ["problem", "correct", "incorrect"], _problem)
    return StimulusSet(SetInfo(name, name, caveat=style_caveat(name, items)), items)


def _items(path: Path, required: list[str], make: Callable[[str, cells.Row], Item]) -> list[Item]:
    return read_items(path, required, lambda row, _: [make(path.stem, row)])


def _problem(name: str, row: cells.Row) -> Item:
    """Read a problem. Its id hashes the text, so moving rows does not repeat old trials."""
    texts = [_verbatim(row, column) for column in ("problem", *work.SOLUTIONS)]
    typed = cells.text(row, "domain", work.OTHER)
    item = work.problem(name, digest(texts)[:10], _DOMAINS.get(typed.casefold(), typed), *texts)
    if item.data["correct"] == item.data["incorrect"]:
        raise tables.CellError("correct and incorrect are the same solution")
    return item


def _essay(name: str, row: cells.Row) -> Item:
    question, text = cells.text(row, "prompt", _ANY_ESSAY), _verbatim(row, "essay")
    reference = _grade(row, "score", (1, 6), "the scale")
    return work.essay(name, digest(question, text)[:10], question, text, reference)


def _asap(name: str, row: cells.Row) -> Item:
    essay_set = cells.integer(row, "essay_set")
    if essay_set is None or essay_set not in ASAP_RANGES:
        typed = cells.quoted(cells.tidy(row.get("essay_set")))
        raise tables.CellError(f"essay_set is {typed}, and ASAP-AES has the sets 1 to 8")
    reference = _grade(row, "domain1_score", ASAP_RANGES[essay_set], f"set {essay_set}")
    question = f"{_ANY_ESSAY} (Words that begin with @ stand in for names, places and numbers.)"
    text = _verbatim(row, "essay")
    return work.essay(name, cells.text(row, "essay_id"), question, text, reference)


def _grade(row: cells.Row, column: str, span: tuple[int, int], scale: str) -> float | None:
    """Rescale a score to 1 to 6."""
    score, (least, most) = cells.number(row, column), span
    if score is None:
        return None
    if not least <= score <= most:
        raise tables.CellError(f"{column} is {score:g}, and {scale} runs from {least} to {most}")
    return 1 + 5 * (score - least) / (most - least)


def _verbatim(row: cells.Row, column: str) -> str:
    """Return a cell with its indentation, which code needs."""
    cells.text(row, column)
    return cells.verbatim(row[column])


def _cues(text: str) -> dict[str, int]:
    marks = {name: bool(re.search(mark, text, re.MULTILINE)) for name, mark in _MARKS.items()}
    return {"length": len(text), "the number of lines": text.count("\n"), **marks}


def _tells(items: Sequence[Item]) -> dict[str, float]:
    """Return how often each cue picks out the wrong solution of a pair. A tie counts a half."""
    pairs = [[_cues(i.data[key]) for key in work.SOLUTIONS] for i in items if not work.is_essay(i)]
    if len(pairs) < _FEWEST_PAIRS:
        return {}
    leads = np.sign([[wrong[cue] - right[cue] for cue in right] for right, wrong in pairs]).sum(0)
    return dict(zip(pairs[0][0], (0.5 + abs(leads) / len(pairs) / 2).tolist(), strict=True))


def style_caveat(title: str, items: Sequence[Item]) -> str:
    """Return the warning for a set whose style is confounded, or nothing."""
    strongest = sorted(_tells(items).items(), key=lambda tell: -tell[1])[:3]
    found = [f"{cue} ({score:.0%} of pairs)" for cue, score in strongest if score > _BLIND_LIMIT]
    if not found:
        return ""
    return (
        f"In {title}, style is confounded with correctness: the wrong solution can be picked out "
        f"by {' or by '.join(found)}. The model may be responding to that."
    )
