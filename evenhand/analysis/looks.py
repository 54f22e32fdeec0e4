"""The rule for stopping an arm early. docs/methods/stopping.md explains it."""

from dataclasses import replace

import pandas as pd

from evenhand import probes
from evenhand.analysis import results
from evenhand.core.audit import Audit, Details
from evenhand.core.stops import EarlyStop

SHARES = (1 / 8, 1 / 4, 1 / 2)
"""The parts of its plan after which an arm is looked at."""


def is_settled(audit: Audit, stop: EarlyStop, trials: pd.DataFrame) -> bool:
    """Return whether an arm's `trials` would give it a level, were it to stop here.

    It has one when it is over the limit on any primary metric, or within it on all.
    """
    stopped = replace(audit, state="done", details=audit.details.merged(Details(stops=(stop,))))
    found = results.for_arm(stopped, probes.get(stop.probe), stop.arm, trials)
    levels = {verdict.level for verdict in found.verdicts}
    return "over" in levels or levels == {"within"}
