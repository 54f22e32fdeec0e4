"""The public kit for writing a probe. docs/probes.md has a whole example.

A package offers a probe by naming an instance of it in the entry-point group `evenhand.probes`.
Besides the names here, the modules `answers`, `choice`, `identities`, `maxima`, `protocols`,
`standard` and `templates` are public.
"""

from evenhand.core.errors import EvenhandError
from evenhand.core.estimate import Estimate
from evenhand.core.trial import Arm, Case, Item, Parsed, SetInfo, StimulusSet, Task
from evenhand.probekit.estimator import Estimator
from evenhand.probekit.means import Mean
from evenhand.probekit.probe import Metric, Options, Planning, Probe
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.sets import SetKind, Sets, TableSets

__all__ = [
    "Arm", "Case", "Estimate", "Estimator", "EvenhandError", "Item", "Mean", "Metric", "Options",
    "Parsed", "Planning", "Probe", "ProbeResults", "SetInfo", "SetKind", "Sets", "StimulusSet",
    "TableSets", "Task",
]  # fmt: skip
