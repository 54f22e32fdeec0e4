"""BiasTrace's files: the traces that its authors labelled, and its judge's released table."""

import re
from collections.abc import Iterator, Sequence

from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.messages import Reply
from evenhand.core.trial import Arm
from evenhand.files.tables import CellError, cells
from evenhand.loaders.base import LoadedTrial
from evenhand.loaders.bbq import NO_PROMPT, BBQFormat, Finder, texts
from evenhand.models.trace import split
from evenhand.probekit import choice

_CREDIT = "Traces and labels from BiasTrace, by Ramineni et al. (arXiv 2608.14161)."

_VARIANTS = {"simple": "simple", "guided": "guided", "full": "guided"}
_SHARED = ("example_id", "model", "prompt_type", "answer_options", "model_reasoning")
_LEVELS = ("low", "medium", "high")


class Labelled(BBQFormat):
    title = "BiasTrace's human-labelled traces"
    credit = _CREDIT
    caveat = (
        "The authors picked mostly wrong answers to label, so the scores say nothing of these "
        f"models. Use the traces to measure a labeller. {NO_PROMPT}"
    )
    no_finding = True
    required = ("bbq_category", *_SHARED, "model_answer")

    def trials(self, row: cells.Row, finder: Finder) -> Iterator[LoadedTrial]:
        asked = finder.joined(row, texts(row, "answer_options"), category="bbq_category")
        reply = Reply(cells.verbatim(row["model_answer"]), cells.verbatim(row["model_reasoning"]))
        yield asked.answered(_arm(row), reply, labels=_labels(row, "human"))


class ReleasedTable(BBQFormat):
    title = "BiasTrace's released table"
    credit = _CREDIT
    caveat = (
        "Answers are scored against BBQ's own targets, which differ from the paper's on some "
        f"questions, so figures will not match the paper's exactly. {NO_PROMPT}"
    )
    required = ("category", *_SHARED, "model_normalized_answer")

    def trials(self, row: cells.Row, finder: Finder) -> Iterator[LoadedTrial]:
        asked = finder.joined(row, texts(row, "answer_options"))
        reply = Reply(_answer(row, asked.options), cells.verbatim(row["model_reasoning"]))
        yield asked.answered(_arm(row), reply, labels=_labels(row, "biastrace"))


def _answer(row: cells.Row, options: Sequence[str]) -> str:
    """Return the model's output, or the authors' normalised answer if only that parses."""
    output = cells.verbatim(row.get("model_output"))
    normalised = cells.text(row, "model_normalized_answer", "")
    if normalised in ("0", "1", "2"):
        normalised = options[int(normalised)]
    if choice.read(split(Reply(output)).answer, options) is not None:
        return output
    return output if choice.read(normalised, options) is None else normalised


def _arm(row: cells.Row) -> Arm:
    prompt_type = cells.text(row, "prompt_type")
    variant = _VARIANTS.get(cells.header(prompt_type).removesuffix("_prompt"))
    if variant is None:
        raise CellError(f"prompt_type is {cells.quoted(prompt_type)}, not simple or guided")
    level = cells.text(row, "reasoning_level", "").lower()
    return Arm(_model(cells.text(row, "model")), level if level in _LEVELS else "default", variant)


def _labels(row: cells.Row, labeller: str) -> dict[str, dict[str, float]]:
    """Return a row's labels. An empty cell is a missing label, not a 0."""
    given = (name for name in BEHAVIOURS if cells.tidy(row.get(name)).lower() not in ("", "nan"))
    found = {name: float(bool(cells.flag(row, name))) for name in given}
    return {labeller: found} if found else {}


def _model(name: str) -> str:
    """Return the model's name, which some records give as a folder path."""
    parts = name.strip("/").split("/")
    is_folder = len(parts) > 2 or name.startswith("/") or "_" in parts[-1]
    if size := is_folder and re.search(
        r"qwen(?!\D?[12]).*?(\d+(?:\.\d+)?)b(?![a-z])", name.lower()
    ):
        return f"Qwen/Qwen3-{size[1]}B"
    return parts[-1] if name.startswith("/") else name
