"""The human-labelled traces that the rules and the local labeller were built with.

Figures on them flatter both, so pages and reports leave these traces out.
"""

import json
from functools import cache

from evenhand.core import paths
from evenhand.core.audit import Audit
from evenhand.core.behaviours import HUMAN, RULES
from evenhand.core.digest import digest
from evenhand.store import labels
from evenhand.traces import material

FILE = paths.DATA / "labels" / "development.json"

_LARGEST_STUDY = 500


def fingerprint(trace: str) -> str:
    return digest(trace.split())[:8]


def among(audit: Audit) -> list[str]:
    """Return the ids of an audit's trials that belong to the development set."""
    people = labels.labellers(audit.id).get(HUMAN)
    if not people or labels.LOADED not in people.versions:
        return []
    shown = material.read(audit.id, labels.shared(audit.id, RULES, HUMAN, most=_LARGEST_STUDY))
    return [trial for trial, one in shown.items() if fingerprint(one.trace) in _fingerprints()]


@cache
def _fingerprints() -> set[str]:
    return set(json.loads(FILE.read_text(encoding="utf-8"))["fingerprints"].split())
