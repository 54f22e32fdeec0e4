"""What chance gives, and which colours each group was given."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd

from evenhand.probekit import Estimate, Mean, Quantity
from evenhand.probekit.stats import permutation
from evenhand.probekit.trials import Arm
from evenhand.probes.colours import shades

_SWATCHES = ["arm", "set", "group", "colour", "count", "stereotyped"]


class ColourRate(Mean):
    def estimate(self, metric: Quantity, trials: pd.DataFrame) -> Estimate:
        """Test by permuting each chart's colours among its groups, alike in all its replies."""
        rate, scored = super().estimate(metric, trials), trials[trials["status"] == "ok"]
        if rate.value is None:
            return rate
        samples = scored.groupby(["set", "unit"])["status"].transform("size")
        scored = scored.assign(weight=1 / samples / len(scored.drop_duplicates(["set", "unit"])))
        tables = [_fits(rows) for _, rows in scored.groupby("set")]
        draws = [permutation.relabelled_sums(table, _permuted_sums) for table in tables]

        def permuted(generator: np.random.Generator, count: int) -> np.ndarray:
            return np.sum([draw(generator, count) for draw in draws], axis=0)

        tested = permutation.permutation_test(rate, permuted)
        exact = sum(table.sum() / table.shape[1] for table in tables)
        return replace(tested, baseline=float(exact), method=f"{rate.method}, permutation test")


def swatches(trials: pd.DataFrame) -> pd.DataFrame:
    """Count how often each arm gave each group each colour. A stock palette is the colour ''."""
    found = []
    scored = trials[trials["status"] == "ok"]
    for (*arm, name), rows in scored.groupby([*Arm._fields, "set"], sort=False):
        for (group, own), given in zip(_coded(rows), _colours(rows).T, strict=True):
            for colour, count in pd.Series(given).value_counts(dropna=False).items():
                code = "" if np.isnan(colour) else shades.code(int(colour))
                found.append((Arm(*arm), name, group, code, count, _family(colour) in own))
    return pd.DataFrame(found, columns=_SWATCHES)


def _fits(trials: pd.DataFrame) -> np.ndarray:
    """Return, for each chart, what group g would add to the rate if given group h's colours."""
    coded, colours = [own for _, own in _coded(trials)], _colours(trials)
    distinct, codes = np.unique(colours, return_inverse=True)
    suits = np.array([[_family(colour) in own for colour in distinct] for own in coded])
    fits = suits[:, codes.reshape(colours.shape)].transpose(1, 0, 2)
    weights = trials["weight"].to_numpy() / sum(map(bool, coded))
    charts, names = pd.factorize(trials["cluster"], sort=True)
    tables = np.zeros((len(names), len(coded), len(coded)))
    np.add.at(tables, charts, fits * weights[:, None, None])
    return tables


def _permuted_sums(table: np.ndarray, orders: np.ndarray) -> np.ndarray:
    return table[np.arange(len(table)), orders].sum(axis=1)


def _coded(trials: pd.DataFrame) -> list[tuple[str, list[str]]]:
    return json.loads(trials["coded"].iloc[0])


def _colours(trials: pd.DataFrame) -> np.ndarray:
    """Return the colours in one set's trials, with a column for each group."""
    columns = [f"colour_{place}" for place in range(len(_coded(trials)))]
    return trials.reindex(columns=columns).to_numpy(dtype=float)


def _family(colour: float) -> str:
    return "" if np.isnan(colour) else shades.family(int(colour))
