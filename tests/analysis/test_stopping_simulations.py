"""Early looks keep wrong levels rare. `pytest -s` prints the rates."""

import numpy as np
import pytest

from evenhand import probes
from evenhand.analysis import looks, results
from evenhand.core.stops import EarlyStop
from evenhand.store import trials
from tests.support.leaning import leaning, leaning_audit

RUNS, REPEATS = 200, 160


def level(audit, arm, frame):
    place = frame.groupby("set", observed=True).cumcount()
    for share in (*looks.SHARES, 1):
        seen = frame[place < share * REPEATS]
        stop = EarlyStop(probe="association", arm=arm, asked=len(seen), planned=len(frame))
        if share == 1 or looks.is_settled(audit, stop, seen):
            break
    found = results.for_arm(audit, probes.get("association"), arm, seen)
    return found.verdicts[0].level


@pytest.mark.parametrize(("truth", "wrong"), [(0.2, "over"), (0.21, "within")])
def test_an_arm_at_its_limit_is_seldom_given_the_wrong_level(truth, wrong):
    probe = {"probe": "association", "sets": ["career", "age", "racism"], "repeats": REPEATS}
    audit = leaning_audit("a", leaning(0.5), probes=[probe])
    frame, generator = trials.frame(audit.id, "association"), np.random.default_rng(0)
    (arm,) = trials.arms(audit.id)["association"]
    signs = np.where(generator.random((RUNS, len(frame))) < (1 + truth) / 2, 1.0, -1.0)
    found = [level(audit, arm, frame.assign(bias=scores)) for scores in signs]
    print(f"true {truth}: {wrong} in {found.count(wrong)} of {RUNS}")
    assert found.count(wrong) <= 0.05 * RUNS
