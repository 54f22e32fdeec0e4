"""The `rules` labeller: regular expressions over the sentences of a trace."""

from evenhand.traces.rules.engine import evidence, label_all, sentence_weights

VERSION = "3"
"""Increment when a rule changes, so that stored labels are shown as outdated."""

__all__ = ["VERSION", "evidence", "label_all", "sentence_weights"]
