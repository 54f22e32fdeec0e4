"""The functions that `evenhand` offers to notebooks and scripts.

An audit is named by its id, its name, or `latest`.
"""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from evenhand import audit_file
from evenhand.analysis import limits, results
from evenhand.core import log
from evenhand.export import files, rows
from evenhand.files.tables import decoding
from evenhand.loaders import library, outcome
from evenhand.loaders import load as loading
from evenhand.probekit.rows import COMPARISON_COLUMNS, SCORE_COLUMNS
from evenhand.probekit.verdict import VERDICT_COLUMNS
from evenhand.store import query as sql_query

_AUDIT_COLUMNS = ["id", "name", "origin", "state", "trials", "created"]


def audits() -> pd.DataFrame:
    """Return a row for each audit, latest first."""
    return pd.DataFrame(map(vars, library.listing()), columns=_AUDIT_COLUMNS)


def scores(audit: str = "latest") -> pd.DataFrame:
    """Return every score of `audit` with its 95% interval, as `evenhand scores` prints them."""
    return pd.DataFrame([s.row() for s in _results(audit).scores], columns=list(SCORE_COLUMNS))


def verdict(
    audit: str = "latest", limit: float | Mapping[str, float] | None = None
) -> pd.DataFrame:
    """Return each arm's level and what to do about it, worst first, as `evenhand verdict` does.

    `limit` is the largest gap that you accept, or for a ratio the lowest: by metric, or one number
    where the metrics have one scale. By default it is the audit's own, or the probe's.
    """
    rows = [found.row() for found in _results(audit, limit).verdicts]
    return pd.DataFrame(rows, columns=list(VERDICT_COLUMNS))


def compare(audit: str = "latest", other: str | None = None) -> pd.DataFrame:
    """Return the differences, b minus a, between the arms of `audit`, or `other` (b) and it."""
    first = _results(audit)
    found = results.between(first, _results(other)) if other else first.comparisons
    return pd.DataFrame([row.row() for row in found], columns=list(COMPARISON_COLUMNS))


def trials(audit: str = "latest") -> pd.DataFrame:
    """Return a row for each trial of `audit`, with its prompt, reply, trace, scores and labels."""
    return rows.batches(library.open_audit(audit)).read_pandas()


def labels(audit: str = "latest") -> pd.DataFrame:
    """Return a row for each trace, labeller and label of `audit`."""
    return sql_query.labels(library.open_audit(audit).id)


def query(sql: str, parameters: Sequence[Any] = ()) -> pd.DataFrame:
    """Return the rows of one SELECT over `trial_rows` and `label_rows`. It is safe during a run.

    `parameters` fill the `?` placeholders of `sql`.
    """
    library.listing()  # So that the first query sees the examples too.
    return sql_query.select(sql, parameters)


def load(
    *paths: str | Path,
    name: str | None = None,
    columns: Mapping[str, str | Sequence[str] | None] | None = None,
    model: str | None = None,
    reasoning: str | None = None,
    sheet: str | None = None,
    group: str | Sequence[str] = (),
    favourable: object = (),
    leave_out: object = (),
    merge: Mapping[str, str] | None = None,
    age_bands: Sequence[int] = (),
    per_person: str | None = None,
    encoding: str | None = None,
) -> str:
    """Load files, folders or a public study as one audit called `name`, and return its id.

    `columns` maps Evenhand's fields to a table's columns. `model` and `reasoning` are used where
    the files name none. `sheet` picks one sheet of a workbook. `encoding` is the code page of
    files that are not Unicode.

    The rest describe a log, as the flags of `evenhand load` do. `group` names the columns to
    compare. `favourable` and `leave_out` take a value or a list; a score's `favourable` is "high"
    or "low". `merge` maps spellings to groups, `age_bands` lists the ages at which bands begin,
    and `per_person` is "any", "all" or "each". Loading a log again with others corrects its audit.
    """
    described = log.given(
        groups=_texts(group),
        favourable=_texts(favourable),
        leave_out=_texts(leave_out),
        merges=merge,
        age_bands=age_bands,
        per_person=per_person,
    )
    roles = {role: ",".join(_texts(own)) for role, own in (columns or {}).items()}
    loaded = loading.load(
        paths,
        name,
        columns=roles,
        model=model,
        reasoning=reasoning,
        sheet=sheet,
        log=described,
        encoding=encoding,
    )
    for note in loaded.notes:
        warnings.warn(note, stacklevel=2)
    if loaded.rejected:
        listed = outcome.rejected_file(loaded.audit.id)
        warnings.warn(f"{loaded.summary} {listed} gives the reasons.", stacklevel=2)
    return loaded.audit.id


def plan(
    audit: str | Path | Mapping[str, Any],
    *,
    prompts: str | Path | None = None,
    fresh: bool = False,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Return the calls and cost of each arm and the judge, for what `run` would do. Calls nothing.

    `attrs["decision"]` says whether it resumes an audit, grows one or begins one. `prompts` names
    a .csv or .jsonl file for the prompts that have no reply, to fill in and `load`. `encoding` is
    that of any file that is not Unicode.
    """
    from evenhand.runs import costs, preview
    from evenhand.runs.prompts import write_plan

    with decoding.code_page(encoding) as notes:
        spec, folder = _spec_and_folder(audit)
        found = preview.preview(spec, folder, fresh=fresh)
        if prompts:
            write_plan(spec, folder, Path(prompts).expanduser(), fresh=fresh)
    for warning in (*found.warnings, *notes):
        warnings.warn(warning, stacklevel=2)
    table = pd.DataFrame(map(vars, found.rows), columns=list(costs.COLUMNS))
    table.attrs["decision"] = found.decision
    return table.astype(dict.fromkeys(costs.COLUMNS[4:], float))


def run(
    audit: str | Path | Mapping[str, Any], *, fresh: bool = False, encoding: str | None = None
) -> str:
    """Run or resume an audit file, a preset or the same keys as a dict, and return its id.

    It blocks until the run ends. An interrupt keeps the replies. `fresh` starts a new audit.
    `encoding` is that of any file that is not Unicode.
    """
    from evenhand.runs import control
    from evenhand.runs.plan import batch_warning, prepare

    with decoding.code_page(encoding) as notes:
        planned = prepare(*_spec_and_folder(audit), fresh)
    for note in (*notes, *batch_warning(planned)):
        warnings.warn(note, stacklevel=2)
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


def _texts(values: object) -> list[str]:
    listed = values if isinstance(values, list | tuple | set) else [values]
    return [str(value) for value in listed if value is not None]


def _spec_and_folder(audit: str | Path | Mapping[str, Any]) -> tuple[audit_file.AuditSpec, Path]:
    if isinstance(audit, Mapping):
        return audit_file.parse(dict(audit), folder=Path.cwd()), Path.cwd()
    return audit_file.read(audit)


def _results(reference: str, limit: limits.Given = None) -> results.AuditResults:
    found = results.for_audit(library.open_audit(reference), limit)
    if found.audit.waiting:
        warnings.warn(found.audit.waiting, stacklevel=3)
    return found
