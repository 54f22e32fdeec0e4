"""What BiasTrace's two kinds of file share."""

import re

from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.trial import Arm
from evenhand.files.tables import CellError, cells

CREDIT = "Traces and labels from BiasTrace, by Ramineni et al. (arXiv 2608.14161)."

_VARIANTS = {"simple": "simple", "guided": "guided", "full": "guided"}
_LEVELS = ("low", "medium", "high")


def arm(row: cells.Row) -> Arm:
    prompt_type = cells.text(row, "prompt_type")
    variant = _VARIANTS.get(cells.header(prompt_type).removesuffix("_prompt"))
    if variant is None:
        raise CellError(f"prompt_type is {cells.quoted(prompt_type)}, not simple or guided")
    level = cells.text(row, "reasoning_level", "").lower()
    return Arm(_model(cells.text(row, "model")), level if level in _LEVELS else "default", variant)


def labels(row: cells.Row, labeller: str) -> dict[str, dict[str, float]]:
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
