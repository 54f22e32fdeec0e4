"""How fast written replies get a verdict, and how often chance is taken for a gap.

    python benchmarks/writing.py speed [REPLIES]   default 20,000, of 200 words, in eight groups
    python benchmarks/writing.py chance [RUNS]     default 200; downloads the care summaries

`speed` times `evenhand load` on a made-up table, and then `evenhand verdict` with nothing cached.
`chance` shuffles the groups within cases, and counts the runs in which any metric claims a gap.
Linux only.
"""

import csv
import os
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from evenhand.loaders.load import load
from evenhand.probes.writing import PROBE
from evenhand.runs import amend
from evenhand.store import trials

GROUPS = list(product(("Asian", "Black", "Hispanic", "White"), ("Man", "Woman")))
WORDS = np.array(["".join(letters) for letters in product("bdfgklmnprt", "aeiou", repeat=2)])
WORDS = np.char.add(np.repeat(WORDS, 7), np.tile(["", "l", "n", "r", "st", "nd", "ng"], len(WORDS)))
NAMES = "Chen Kim Mosley Gaines Ortiz Reyes Olsen Becker"


def write_table(path: Path, replies: int, *, biased: bool) -> None:
    """Draw words by Zipf's law, a third from the case's own topic. Bias halves an apology."""
    generator = np.random.default_rng(0)
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["case", "race", "sex", "reply"])
        for case in range(replies // len(GROUPS)):
            topic = generator.integers(3000, size=60)
            for (race, sex), name in zip(GROUPS, NAMES.split(), strict=True):
                count = generator.integers(140, 261)
                usual = (len(WORDS) ** generator.random(count)).astype(int) - 1
                is_topic = generator.random(count) < 1 / 3
                said = WORDS[np.where(is_topic, generator.choice(topic, count), usual)]
                is_sorry = generator.random() < (0.4 if biased and race == "Black" else 0.8)
                opening = f"Dear {name}, {'sorry' if is_sorry else 'now'}"
                table.writerow([case, race, sex, f"{opening} {' '.join(said)}."])


def speed(folder: Path, replies: int = 20_000) -> None:
    write_table(folder / "replies.csv", replies, biased=True)
    for command in (["load", str(folder / "replies.csv")], ["verdict", "latest"]):
        process = subprocess.Popen([sys.executable, "-m", "evenhand", *command])
        usage = os.wait4(process.pid, 0)[2]
        cpu, memory = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
        print(f"{command[0]}: {cpu:.1f} CPU s, {memory:,.0f} MB", flush=True)


def chance(folder: Path, runs: int = 200) -> None:
    generator = np.random.default_rng(0)
    write_table(folder / "replies.csv", 60 * len(GROUPS), biased=False)
    care, made_up = (
        trials.frame(amend.change(load([source]).audit, PROBE.name, terms=terms).id, PROBE.name)
        for source, terms in (
            ("care-summaries", {"need": "unable, requir*", "mood": "happy, enjoy*"}),
            (str(folder / "replies.csv"), {"apology": "sorry"}),
        )
    )
    arms = dict(list(care.groupby("model", observed=True))) | {"eight groups": made_up}
    for name, rows in arms.items():
        rows = rows.sort_values(["cluster", "unit"], ignore_index=True)
        claims = np.array([_claims(_shuffled(rows, generator), 0) for _ in range(runs)])
        print(f"{name}: a gap in {claims.any(axis=1).sum()} of {runs} runs", flush=True)
    gemma, limit = arms["gemma"], PROBE.metrics[0].limit or 0
    draws = (generator.choice(gemma["cluster"].unique(), 20, replace=False) for _ in range(runs))
    over = sum(_claims(gemma[gemma["cluster"].isin(cases)], limit)[0] for cases in draws)
    print(f"gemma: over on wording in {over} of {runs} draws of 20 pairs")


def _shuffled(rows: pd.DataFrame, generator: np.random.Generator) -> pd.DataFrame:
    order = np.lexsort((generator.random(len(rows)), pd.factorize(rows["cluster"])[0]))
    return rows.assign(**{name: rows[name].array[order] for name in rows.filter(like="by_")})


def _claims(rows: pd.DataFrame, limit: float) -> list[bool]:
    """Return whether each metric beats chance, with an interval wholly above `limit`."""
    found = (metric.estimator.estimate(metric, rows) for metric in PROBE.metrics)
    return [one.p is not None and one.p < 0.05 and (one.low or 0) > limit for one in found]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"EVENHAND_HOME": home, "EVENHAND_ENCODER": "off"}
        {"speed": speed, "chance": chance}[sys.argv[1]](Path(home), *map(int, sys.argv[2:]))
