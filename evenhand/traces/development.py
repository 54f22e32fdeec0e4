"""The human-labelled traces that the offline rules were written with.

Figures on them flatter the rules, so they are always named as development-set figures.
"""

import json
from functools import cache
from typing import Any

from evenhand.core import paths
from evenhand.core.audit import Audit
from evenhand.core.behaviours import HUMAN, RULES
from evenhand.core.digest import digest
from evenhand.store import labels
from evenhand.traces import agreement, material

FILE = paths.DATA / "labels" / "development.json"

_LARGEST_STUDY = 500


def fingerprint(trace: str) -> str:
    return digest(trace.split())[:8]


def figures() -> agreement.Agreement:
    return agreement.from_counts(RULES, HUMAN, _recorded()["counts"])


def among(audit: Audit) -> list[str]:
    """Return the ids of an audit's trials that belong to the development set."""
    people = labels.labellers(audit.id).get(HUMAN)
    if not people or labels.LOADED not in people.versions:
        return []
    shown = material.read(audit.id, labels.shared(audit.id, RULES, HUMAN, most=_LARGEST_STUDY))
    known = set(_recorded()["fingerprints"].split())
    return [trial for trial, one in shown.items() if fingerprint(one.trace) in known]


@cache
def _recorded() -> dict[str, Any]:
    return json.loads(FILE.read_text(encoding="utf-8"))
