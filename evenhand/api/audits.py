"""The functions that `evenhand` offers to notebooks and scripts.

An audit is named by its id, its name, or `latest`.
"""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from evenhand import audit_file
from evenhand.analysis import results
from evenhand.export import files, rows
from evenhand.loaders import library
from evenhand.loaders import load as loading
from evenhand.probekit.rows import COMPARISON_COLUMNS, SCORE_COLUMNS
from evenhand.store import query as sql_query

_AUDIT_COLUMNS = ["id", "name", "origin", "state", "trials", "created"]


def audits() -> pd.DataFrame:
    """Every audit, latest first."""
    return pd.DataFrame(map(vars, library.listing()), columns=_AUDIT_COLUMNS)


def scores(audit: str = "latest") -> pd.DataFrame:
    """Every score with its 95% interval, as `evenhand scores` prints them."""
    return pd.DataFrame([s.row() for s in _results(audit).scores], columns=list(SCORE_COLUMNS))


def compare(audit: str = "latest", other: str | None = None) -> pd.DataFrame:
    """An audit's arms against each other, or `other` against it. The difference is b minus a."""
    first = _results(audit)
    found = results.between(first, _results(other)) if other else first.comparisons
    return pd.DataFrame([row.row() for row in found], columns=list(COMPARISON_COLUMNS))


def trials(audit: str = "latest") -> pd.DataFrame:
    """One row for each trial, with its prompt, reply, trace, scores and labels."""
    return rows.batches(library.open_audit(audit)).read_pandas()


def labels(audit: str = "latest") -> pd.DataFrame:
    """One row for each trace, labeller and label."""
    return sql_query.labels(library.open_audit(audit).id)


def query(sql: str, parameters: Sequence[Any] = ()) -> pd.DataFrame:
    """One SELECT over the views `trial_rows` and `label_rows`. Safe while an audit runs."""
    library.listing()  # So that the first query sees the examples too.
    return sql_query.select(sql, parameters)


def load(
    *paths: str | Path,
    name: str | None = None,
    columns: Mapping[str, str | None] | None = None,
    model: str | None = None,
    reasoning: str | None = None,
) -> str:
    """Load files, folders or a public study as one audit, and return its id."""
    loaded = loading.load(paths, name, columns=columns, model=model, reasoning=reasoning)
    if loaded.rejected:
        listed = loading.rejected_file(loaded.audit.id)
        warnings.warn(f"{loaded.summary} {listed} gives the reasons.", stacklevel=2)
    return loaded.audit.id


def run(audit: str | Path | Mapping[str, Any], *, fresh: bool = False) -> str:
    """Run or resume an audit file, a preset or the same keys as a dict, and return its id.

    It waits for the end. An interrupt stops the run and keeps its replies.
    """
    from evenhand.runs import control, plan

    if isinstance(audit, Mapping):
        spec, folder = audit_file.parse(dict(audit)), Path.cwd()
    else:
        spec, folder = audit_file.read(audit)
    planned = plan.prepare(spec, folder, fresh)
    control.start(planned)
    try:
        progress = control.wait(planned)
    except KeyboardInterrupt:
        control.stop(planned)
        raise
    for problem in progress.problems:
        warnings.warn(problem, stacklevel=2)
    return planned.id


def save(audit: str, path: str | Path) -> None:
    """Write .csv, .jsonl, .parquet or .xlsx trials, or the whole audit as .evenhand."""
    files.write(library.open_audit(audit), Path(path).expanduser())


def _results(reference: str) -> results.AuditResults:
    found = results.for_audit(library.open_audit(reference))
    if found.audit.waiting:
        warnings.warn(found.audit.waiting, stacklevel=3)
    return found
