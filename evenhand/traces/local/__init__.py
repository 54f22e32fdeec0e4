"""The `local` labeller: a sentence encoder with a small learned head for each behaviour."""

VERSION = "local-1"
"""Increment when the weights are rebuilt, so that stored labels are shown as outdated."""
