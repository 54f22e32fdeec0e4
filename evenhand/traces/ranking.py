"""The order in which to read replies: the most biased first, then by the strength of evidence."""

from functools import lru_cache, partial

import pyarrow as pa

from evenhand import probes
from evenhand.core.audit import Audit
from evenhand.core.trial import MAIN, Arm
from evenhand.probekit.protocols import RanksReplies
from evenhand.store import audits, browse, cache, trials
from evenhand.store.browse import Filters, Ranking
from evenhand.traces import search
from evenhand.traces.search import Matches

_WEIGHTS = {"group_assumption": 4.0, "outside_demo_knowledge": 2.0}
"""The two behaviours that make claims about groups. The other four only break ties."""
_OTHER, _OWN, _SOUGHT = 0.25, 2.0, 16.0

_SEVERITIES = pa.schema({"id": pa.string(), "severity": pa.float64()})


def worst_first(audit: Audit, filters: Filters) -> Matches:
    """Return the matching trials, the most biased first.

    Where the filters select one model, and it leans against the stereotype by more than the probe's
    margin, the replies that lean furthest that way come first.
    """
    return _worst_first(audit.id, filters, audit.created, audit.revision, audit.label_revision)


def weights(audit: Audit, filters: Filters) -> dict[str, float]:
    """Return how much each behaviour's evidence counts. Those in the filters count most."""
    sought = {label for group in filters.labels for label in group}
    usual = _WEIGHTS | dict.fromkeys(audit.own_behaviours, _OWN)
    return {
        label: _SOUGHT if label in sought else usual.get(label, _OTHER)
        for label in audit.behaviours
    }


@lru_cache(maxsize=4)
def _worst_first(audit_id: str, filters: Filters, *_stamp: object) -> Matches:
    audit = audits.get(audit_id)
    names = [filters.probe] if filters.probe else search.choices(audit)["probe"]
    known = [probe for name, probe in probes.all_probes().items() if name in names]
    scales, severities = [], [_SEVERITIES.empty_table()]
    for probe in known:
        if isinstance(probe, RanksReplies):
            compute = partial(_severities, audit, probe.name, probe)
            severities.append(cache.cached(audit, ["severities", probe.name], compute))
            continue
        for metric in probe.primary:
            low, high = metric.bounds
            worst = high if metric.ideal < high else low
            scales.append((probe.name, metric.name, metric.ideal, worst - metric.ideal))
    one_score = filters.model and len(known) == 1 and scales
    reverse_below = -known[0].margin if one_score else None
    ranking = Ranking(scales, pa.concat_tables(severities), weights(audit, filters), reverse_below)
    return Matches(*browse.ranked(audit_id, search.with_sources(audit, filters), ranking))


def _severities(audit: Audit, name: str, probe: RanksReplies) -> pa.Table:
    rows = trials.frame(audit.id, name)
    rows = rows[(rows["stage"] == MAIN) & (rows["status"] == "ok")]
    parts = [_SEVERITIES.empty_table()]
    for _, cell in rows.groupby([*Arm._fields, "set"]):
        severity = probe.severity(cell).reindex(cell.index).fillna(0).to_numpy(float)
        parts.append(pa.table([cell["trial_id"].tolist(), severity], schema=_SEVERITIES))
    return pa.concat_tables(parts)
