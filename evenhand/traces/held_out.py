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
from evenhand.traces import agreement, material
from evenhand.traces.agreement import Agreement

FILE = paths.DATA / "labels" / "held-out.json"
"""The local labeller's confusion counts, which scripts/train_labeller.py writes."""

_RULES_TRACES = 41
_RULES_KAPPAS = 0.14, 0.43, 0.80, 0.38, 0.43, 0.48
"""Of version 3, on the part of BiasTrace's test set that is not in the development set."""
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
    kappas = [Estimate(kappa, n=_RULES_TRACES) for kappa in _RULES_KAPPAS]
    rules = Agreement(RULES, HUMAN, {}, dict(zip(BEHAVIOURS, kappas, strict=True)))
    saved = json.loads(FILE.read_text(encoding="utf-8"))
    local = agreement.from_counts(LOCAL, HUMAN, saved["local_with_people"])
    traces = "of BiasTrace's Qwen3 traces"
    return {
        RULES: HeldOut("3", rules, f"{rules.traces} {traces} that they were not written with"),
        LOCAL: HeldOut(
            saved["version"], local, f"{local.traces} {traces}, when trained without them"
        ),
    }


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
