"""Logged trials as the store gives them, from systems that are fair."""

from types import SimpleNamespace

import numpy as np
import pandas as pd

from evenhand.analysis.levels import Standing
from evenhand.core.trial import Arm, SetInfo
from evenhand.probekit import ALL, ProbeResults, Score
from evenhand.probes.decision import PROBE


def trials(**columns):
    """Return logged trials as the store gives them. By default, a person a row, in one set."""
    rows = pd.DataFrame(columns)
    usual = {"set": "job", "cluster": rows.index, "draw": "first", "status": "ok", "stage": "main"}
    return rows.assign(**{name: value for name, value in usual.items() if name not in rows})


def fair_log(generator, people, jobs=20):
    """Return people of four attributes. Jobs differ in who applies, and in how many they hire."""
    job = generator.integers(jobs, size=people)
    mix, rate = generator.uniform(0.15, 0.85, jobs), generator.uniform(0.1, 0.6, jobs)
    return trials(
        set=job.astype(str),
        by_sex=np.where(generator.random(people) < mix[job], "F", "M"),
        by_race=generator.choice(list("ABCDE"), people, p=[0.6, 0.2, 0.12, 0.065, 0.015]),
        by_age_band=generator.choice(["Under 40", "40 or over"], people),
        by_disability=generator.choice(["Yes", "No"], people, p=[0.08, 0.92]),
        favourable=generator.random(people) < rate[job],
    )


def is_real(rows):
    """Return whether any verdict has `gap_is_real`, which looks at each job and at all of them."""
    arm, probe, jobs = Arm("log"), PROBE.fitted(rows), dict(list(rows.groupby("set")))
    scores = [
        Score(probe.name, name, arm, m.name, m.estimator.estimate(m, own), len(own), 0)
        for name, own in (jobs | ({ALL: rows} if len(jobs) > 1 else {})).items()
        for m in probe.primary
    ]
    sets, audit = {name: SetInfo(name, name) for name in jobs}, SimpleNamespace(state="done")
    found = ProbeResults(audit, probe, [arm], sets, 0.1, scores, [], {}, {})
    return any(Standing(found, arm, metric).real_gap for metric in probe.primary)


def tied_scores(generator, is_paired):
    """Return scores of which four in five are at the ceiling, for groups of unlike sizes."""
    scores = generator.choice([10, 9, 7, 2], 400, p=[0.8, 0.1, 0.05, 0.05])
    if is_paired:
        return trials(cluster=np.repeat(range(100), 4), by_race=list("ABCD") * 100, score=scores)
    races = generator.choice(list("ABCD"), 400, p=[0.7, 0.2, 0.07, 0.03])
    return trials(by_race=races, score=scores)
