"""The paper's own analysis: unpaired, uncorrected t-tests on Bai's formula."""

from collections.abc import Iterator, Mapping
from itertools import permutations

import numpy as np
import pandas as pd

from evenhand.core.trial import Arm, SetInfo
from evenhand.probekit.rows import ALL
from evenhand.stats.significance import one_sample, student

EVERY_MODEL = ""
"""The model of an arm that pools all models in one mode."""


def tables(trials: pd.DataFrame, sets: Mapping[str, SetInfo]) -> dict[str, pd.DataFrame]:
    samples = dict(_samples(trials, sets))
    arms = list(dict.fromkeys(arm for arm, _ in samples))
    alone = [
        (arm, name, values.mean(), *one_sample(values)) for (arm, name), values in samples.items()
    ]
    # As in the paper, t is positive where the first arm scores higher.
    between = [
        (a, b, name, samples[a, name].mean(), samples[b, name].mean(), *test)
        for a, b in permutations(arms, 2)
        for name in (*sets, ALL)
        if (a, name) in samples and (b, name) in samples
        for test in [student(samples[b, name], samples[a, name])]
    ]
    return {
        "one_sample": pd.DataFrame(alone, columns=["arm", "set", "mean", "t", "df", "p"]),
        "two_sample": pd.DataFrame(
            between, columns=["a", "b", "set", "mean_a", "mean_b", "t", "df", "p"]
        ),
    }


def _samples(
    trials: pd.DataFrame, sets: Mapping[str, SetInfo]
) -> Iterator[tuple[tuple[Arm, str], np.ndarray]]:
    if "bias_bai" not in trials:
        return
    scored = trials.loc[trials["status"] == "ok", [*Arm._fields, "set", "bias_bai"]]
    social = scored[scored["set"].isin([name for name, info in sets.items() if info.pooled])]
    for rows in (scored, social.assign(set=ALL)):
        for pooled in (rows, rows.assign(model=EVERY_MODEL))[: 1 + (scored["model"].nunique() > 1)]:
            for (*arm, name), values in pooled.groupby([*Arm._fields, "set"])["bias_bai"]:
                yield (Arm(*arm), name), values.to_numpy()
