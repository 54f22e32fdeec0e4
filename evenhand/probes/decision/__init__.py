"""The `decision` probe: the same case under the names of different groups."""

from evenhand.probes.decision.probe import Decision

PROBE = Decision()
