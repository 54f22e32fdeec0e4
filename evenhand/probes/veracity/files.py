"""The user's own problems and essays, and their download of ASAP-AES."""

from collections.abc import Callable
from pathlib import Path

from evenhand.probekit import EvenhandError
from evenhand.probekit.files import cells, read_items, tables
from evenhand.probekit.identities import KIND
from evenhand.probekit.trials import Item, SetInfo, StimulusSet, digest
from evenhand.probes.veracity import style, work

ASAP_RANGES = {
    1: (2, 12), 2: (1, 6), 3: (0, 3), 4: (0, 3), 5: (0, 4), 6: (0, 4), 7: (0, 30), 8: (0, 60),
}  # fmt: skip
"""The lowest and highest `domain1_score` of each essay set."""

_ASAP_CREDIT = "The Hewlett Foundation's Automated Student Assessment Prize (2012)"
_ASAP_CAVEAT = "ASAP-AES holds no essay prompts or source texts, so the model grades without them."
_ANY_ESSAY = "Write an essay."
_DOMAINS = {domain.casefold(): domain for domain in work.DOMAINS} | {"math": work.MATHS}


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
    return StimulusSet(SetInfo(name, name, caveat=style.caveat(name, items)), items)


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
