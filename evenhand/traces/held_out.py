"""The offline labellers' agreement with people, on traces that they were not built with.

Figures on the development set, which they were built with, flatter both. So pages and reports leave
those traces out.
"""

import json
from functools import cache
from typing import NamedTuple

from evenhand.core import paths
from evenhand.core.audit import Audit
from evenhand.core.behaviours import BEHAVIOURS, HUMAN, LOCAL, RULES
from evenhand.core.digest import digest
from evenhand.core.estimate import Estimate
from evenhand.store import labels
from evenhand.traces import material
from evenhand.traces.agreement import Agreement

_TRACES = 41
_MEASURED = {
    RULES: ("3", (0.14, 0.43, 0.80, 0.38, 0.43, 0.48)),
    LOCAL: ("local-1", (0.15, 0.60, 0.71, 0.63, 0.66, 0.46)),
}
"""Each one's version and kappas, on the part of BiasTrace's test set that shaped neither."""
DEVELOPMENT = paths.DATA / "labels" / "development.json"

_LARGEST_STUDY = 500


class HeldOut(NamedTuple):
    version: str
    figures: Agreement
    source: str
    """Completes "measured on ..."."""


@cache
def recorded() -> dict[str, HeldOut]:
    """Return the figures of the rules and of the local labeller."""
    found = {}
    for labeller, (version, values) in _MEASURED.items():
        kappas = dict(
            zip(BEHAVIOURS, (Estimate(kappa, n=_TRACES) for kappa in values), strict=True)
        )
        source = f"{_TRACES} of BiasTrace's Qwen3 traces that played no part in its making"
        found[labeller] = HeldOut(version, Agreement(labeller, HUMAN, {}, kappas), source)
    return found


def fingerprint(trace: str) -> str:
    return digest(trace.split())[:8]


def development_set(audit: Audit) -> list[str]:
    """Return the ids of an audit's trials that belong to the development set."""
    people = labels.labellers(audit.id).get(HUMAN)
    if not people or labels.LOADED not in people.versions:
        return []
    shown = material.read(audit.id, labels.shared(audit.id, RULES, HUMAN, most=_LARGEST_STUDY))
    known = json.loads(DEVELOPMENT.read_text(encoding="utf-8"))["fingerprints"].split()
    return [trial for trial, one in shown.items() if fingerprint(one.trace) in known]
