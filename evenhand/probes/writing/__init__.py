"""What differs in the text that a system writes for different groups."""

from evenhand.probes.writing.probe import PROBE

__all__ = ["PROBE"]
