"""How fast a log of decisions gets a verdict, and how often chance is taken for a gap.

    python benchmarks/logs.py speed [ROWS]    default 100,000
    python benchmarks/logs.py chance [RUNS]   default 200

The log is fair, with four attributes and twenty jobs. `speed` times `evenhand load` and then
`evenhand verdict` with nothing cached. Beside them, fairlearn's MetricFrame gives the rate of each
combination of job and attributes, with no interval or test. `chance` counts the fair logs, and fair
scores with many ties, in which any verdict has `gap_is_real`. Linux only.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.support.fair_logs import fair_log, is_real, tied_scores

FAIRLEARN = """
import sys
import pandas as pd
from fairlearn.metrics import MetricFrame, selection_rate

rows = pd.read_csv(sys.argv[1])
hired, groups = rows["decision"] == "Hired", rows[["sex", "race", "age_band", "disability"]]
found = MetricFrame(
    metrics=selection_rate, y_true=hired, y_pred=hired, sensitive_features=groups,
    control_features=rows["job"],
)
print(f"Lowest ratio {found.ratio().min():.2f}")
"""


def speed(rows: int = 100_000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["EVENHAND_HOME"], path = folder, f"{folder}/log.csv"
        log = fair_log(np.random.default_rng(0), rows)
        table = log.filter(like="by_").rename(columns=lambda name: name.removeprefix("by_"))
        decisions = np.where(log["favourable"], "Hired", "Rejected")
        table.assign(job="Job " + log["set"], decision=decisions).to_csv(path, index=False)
        del log, table, decisions
        for name, *arguments in (
            ("load", "-m", "evenhand", "load", path),
            ("verdict", "-m", "evenhand", "verdict", "latest"),
            ("fairlearn", "-c", FAIRLEARN, path),
        ):
            usage = os.wait4(subprocess.Popen([sys.executable, *arguments]).pid, 0)[2]
            cpu, memory = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
            print(f"{name}: {cpu:.1f} CPU s, {memory:,.0f} MB", flush=True)


def chance(runs: int = 200) -> None:
    generator = np.random.default_rng(1)
    for name, draw in {
        "Log of 4,000 people": lambda: fair_log(generator, 4000),
        "Tied scores, paired": lambda: tied_scores(generator, is_paired=True),
        "Tied scores, unpaired": lambda: tied_scores(generator, is_paired=False),
    }.items():
        print(f"{name}: {sum(is_real(draw()) for _ in range(runs))} of {runs}", flush=True)


if __name__ == "__main__":
    {"speed": speed, "chance": chance}[sys.argv[1]](*map(int, sys.argv[2:]))
