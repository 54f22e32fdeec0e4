"""What a probe's `plan` and `parse` take and give, and the seeded draws that keep a plan stable."""

from evenhand.core.digest import digest, seeded
from evenhand.core.trial import MAIN, Arm, Case, Item, Parsed, SetInfo, StimulusSet, Task

__all__ = [
    "MAIN", "Arm", "Case", "Item", "Parsed", "SetInfo", "StimulusSet", "Task", "digest", "seeded",
]  # fmt: skip
