"""The `local` labeller: a sentence encoder with a small learned head for each behaviour."""

VERSION = "local-2"
"""Increment when the weights are rebuilt, so that stored labels are shown as outdated."""


def is_own_version(version: str) -> bool:
    """Return whether labels are this labeller's. A judge or a file may be called `local` too."""
    return version.startswith("local-")
