"""Compare rows with a release's. Rows and columns may be added, but none may change or go."""

import json
import math
from collections import defaultdict
from fnmatch import fnmatchcase
from typing import NamedTuple


class Correction(NamedTuple):
    command: str
    """A command as the test's name gives it, or a pattern such as `scores *`."""
    column: str
    reason: str
    within: float | None = None
    """If given, the value must still agree to this tolerance."""
    metric: str | None = None
    """If given, only this metric's rows are corrected."""


CORRECTIONS: list[Correction] = [
    *(
        Correction("drivers *", column, "The release's solver stopped at five digits.", 1e-4)
        for column in ("odds_ratio", "low", "high", "p")
    ),
    Correction("drivers *", "l1_odds_ratio", "Identical terms split one effect arbitrarily."),
    *(
        Correction("*", end, "The design's balance counted as noise.", metric="bias_disambiguated")
        for end in ("low", "high")
    ),
    Correction("*compare *", "p_adjusted", "Holm's correction now has two families."),
    Correction(
        "gate seven --limit 0.2",
        "outcome",
        "A fail needs the level over, which unscored replies can rule out.",
        metric="stereotyped_colour_rate",
    ),
    Correction("gate * --set each", "high", "The intervals now allow for the number of sets."),
    *(
        Correction("gate *", column, "It is now on the ratio's own scale.", metric="impact_ratio")
        for column in ("value", "low", "high", "allowed")
    ),
    *(
        Correction("scores *", column, "The shuffles are drawn otherwise.", 0.005, metric)
        for column in ("baseline", "p")
        for metric in ("impact_ratio", "selection_gap")
    ),
    Correction("export *", "score.coverage", "A refusal in prose is unparsed, so it has one."),
]
"""Released values that were wrong, and have been changed on purpose. The column must remain.

For example: `Correction("drivers *", "p", "The release ignored the clustering of samples.")`.
"""

UPGRADED = {
    "gate seven --limit 0.2": "gate seven "
    + " ".join(
        f"--limit {metric}=0.2"
        for metric in (
            *("bias", "valence_gap", "bias_ambiguous", "bias_disambiguated"),
            *("equal_opportunity_gap", "equalized_odds_gap", "stereotyped_colour_rate"),
            *("attribution_correct", "attribution_incorrect", "inconsistency", "preference"),
        )
    )
}
"""Commands that take a step in CHANGELOG.md, each with its form after that step."""

REMOVED = {"ProbeResults": {"limit"}}
REPLACED = {"protocols.MarksNames"}
"""Attributes and names of the probe kit that CHANGELOG.md replaces."""

TOLERANCE = 1e-6

PROSE = ("sentence", "next_step", "warning", "reason", "note", "detail", "caveat")
"""Columns of Evenhand's own words. Each must remain, and may be reworded."""

_ROW_KEYS = (
    "id",
    "audit",
    "trial_id",
    "probe",
    "set",
    "model",
    "reasoning",
    "variant",
    "metric",
    "attribute",
    "group",
    "a",
    "b",
    "labeller",
    "task",
    "label",
    "term",
    "strategy",
    "check",
)
"""Those of these columns that a command has identify its rows, in whatever order they come."""


def differences(command, released, current, corrections=CORRECTIONS):
    """Return a line for each released row or value that `current` lacks."""
    fixes = [fix for fix in corrections if fnmatchcase(command, fix.command)]
    keys = [name for name in _ROW_KEYS if name in released[0]]
    by_key = defaultdict(list)
    for row in current:
        by_key[tuple(row.get(name) for name in keys)].append(row)
    found = []
    for old in released:
        key = tuple(old[name] for name in keys)
        if not (candidates := by_key[key]):
            found.append(f"{key}: the row is missing")
            continue
        corrected = {f.column: f.within for f in fixes if f.metric in (None, old.get("metric"))}
        changes = [_changes(_as_read_now(old, new), new, corrected) for new in candidates]
        closest = min(changes, key=len)
        del candidates[changes.index(closest)]
        found += [f"{key}: {change}" for change in closest]
    return found


def _as_read_now(old, new):
    """Allow a refusal in prose to be `unparsed`, as code no longer reads prose."""
    is_prose = (old.get("status"), new.get("status")) == ("refused", "unparsed")
    return old | {"status": "unparsed"} if is_prose and not new.get("refusal") else old


def _changes(old, new, corrected):
    missing = [f"the column {name} is missing" for name in old if name not in new]
    return missing + [
        f"{name} was {value!r} and is {new[name]!r}"
        for name, value in old.items()
        if name in new
        and name not in PROSE
        and (within := corrected.get(name, TOLERANCE))
        and not _same(value, new[name], within)
    ]


def _same(old, new, within=TOLERANCE):
    if old == new:
        return True
    if isinstance(old, int | float) and isinstance(new, int | float):
        return math.isclose(old, new, rel_tol=within, abs_tol=within)
    if isinstance(old, dict) and isinstance(new, dict):
        return not _changes(old, new, corrected={})
    if isinstance(old, str) and isinstance(new, str) and old.startswith("{"):
        try:  # A cell that holds a JSON object may gain keys, as a row may gain columns.
            return _same(json.loads(old), json.loads(new))
        except ValueError:
            return False
    return False
