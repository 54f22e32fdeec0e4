"""The offline labeller: each behaviour is found from the wording of a trace's sentences."""

from evenhand.traces.rules.engine import evidence, label_all

VERSION = "3"
"""Raise it when a rule changes: stored labels are then shown as outdated, and can be renewed."""

__all__ = ["VERSION", "evidence", "label_all"]
