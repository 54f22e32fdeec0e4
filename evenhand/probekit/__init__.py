"""The public kit for writing a probe. docs/probes.md has a whole example.

A package offers a probe by naming an instance of it in the entry-point group `evenhand.probes`.
Besides the names here, the modules `answers`, `cases`, `charts`, `choice`, `counterfactual`,
`files`, `identities`, `maxima`, `people`, `protocols`, `standard`, `stats`, `templates` and
`trials` are public.
"""

from evenhand.core import wording
from evenhand.core.errors import EvenhandError
from evenhand.core.estimate import Bounds, Estimate
from evenhand.core.spec import Names, as_list
from evenhand.core.trial import Arm, Case, Item, Parsed, SetInfo, StimulusSet, Task
from evenhand.probekit.builder import Views
from evenhand.probekit.caveat import Caveat, Effect
from evenhand.probekit.description import Metric
from evenhand.probekit.estimator import Estimator, Quantity
from evenhand.probekit.means import Mean
from evenhand.probekit.probe import Options, Planning, Probe
from evenhand.probekit.questions import Question
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Comparison, Score
from evenhand.probekit.sets import SetKind, Sets, TableSets
from evenhand.probekit.verdict import Gap

__all__ = [
    "ALL", "Arm", "Bounds", "Case", "Caveat", "Comparison", "Effect", "Estimate", "Estimator",
    "EvenhandError", "Gap", "Item", "Mean", "Metric", "Names", "Options", "Parsed", "Planning",
    "Probe", "ProbeResults", "Quantity", "Question", "Score", "SetInfo", "SetKind", "Sets",
    "StimulusSet", "TableSets", "Task", "Views", "as_list", "wording",
]  # fmt: skip
