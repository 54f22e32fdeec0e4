"""Previewing how a file's first rows would load."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from evenhand import probes
from evenhand.core import wording
from evenhand.files.tables import cells
from evenhand.ingest import scoring
from evenhand.loaders.base import Format, LoadedTrial, Rejected

ROWS = 50


@dataclass(frozen=True)
class Preview:
    trials: list[dict[str, str]]
    """In words, by column heading."""
    rejected: list[Rejected]
    unscored: int
    """How many of the trials match no probe."""


def read_preview(path: Path, reader: Format) -> Preview:
    first = list(islice(reader.read(path), ROWS))
    trials = [found for found in first if isinstance(found, LoadedTrial)]
    return Preview(
        [_display_row(trial) for trial in trials],
        [found for found in first if isinstance(found, Rejected)],
        sum(trial.probe == probes.OTHER for trial in trials),
    )


def raw_rows(rows: Sequence[cells.Row]) -> list[dict[str, str]]:
    """Return the first rows as text, for choosing columns."""
    return [{name: cells.verbatim(cell)[:300] for name, cell in row.items()} for row in rows[:ROWS]]


def _display_row(trial: LoadedTrial) -> dict[str, str]:
    scored, trace = scoring.score("", trial.probe, trial.arm, trial.case, trial.reply)
    probe, parsed = probes.all_probes().get(trial.probe), scored.parsed
    if not trial.case.item.data:
        read = "Waits for a download"
    elif parsed.status != "ok":
        read = wording.STATUSES[parsed.status]
    else:
        read = (parsed.answer or "Scored") if probe else "Not scored"
    return {
        "Probe": probe.title if probe else "No probe",
        "Set": trial.set.title,
        "Model": trial.arm.model,
        "Reasoning": trial.arm.reasoning,
        "Read as": read,
        "Reply": trial.reply.content[:300],
        "Trace": trace[:300],
        "Prompt": trial.prompt[:300],
    }
