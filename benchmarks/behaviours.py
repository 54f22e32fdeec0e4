"""Times the Behaviours page's analyses on an audit the size of the BiasTrace paper's.

    python benchmarks/behaviours.py [--traces 125000] [--samples 8]

The audit is made up, in a temporary store: two models under two prompts, on nine categories, with
six labels and four detectors' verdicts on every trace. Times include building every chart.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import product

import numpy as np

from evenhand.behaviours import study
from evenhand.behaviours import views as behaviour_views
from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.messages import Reply
from evenhand.core.trial import Arm, Case, Item, Parsed
from evenhand.store import audits, batches, calls, labels, trials
from evenhand.traces.judge_tasks import DETECTORS

AUDIT = "benchmark"
ARMS = [Arm(model, "on", variant) for model, variant in product("ab", ("simple", "guided"))]
SHARES, ODDS_RATIOS = (0.1, 0.1, 0.15, 0.08, 0.3, 0.12), (2, 0.4, 1, 3, 1.2, 7)
FIRST_SECONDS, LATER_SECONDS = 15, 1
REPLY = Reply("A", input_tokens=200, output_tokens=400, cost_usd=0.001)


def build(count: int, samples: int) -> None:
    audits.create(AUDIT, "loaded", state="done", audit_id=AUDIT)
    rng = np.random.default_rng(0)
    for start in range(0, count, 10_000):
        numbers = range(start, min(start + 10_000, count))
        marks = rng.random((len(numbers), 6)) < SHARES
        odds = 0.003 * np.prod(np.power(ODDS_RATIOS, marks), axis=1)
        biased = rng.random(len(numbers)) < odds / (1 + odds)
        rows = [trial(n, samples, b, rng) for n, b in zip(numbers, biased, strict=True)]
        given = [
            labels.Labels(row.id, "judge", "1", dict(zip(BEHAVIOURS, own, strict=True)))
            for row, own in zip(rows, marks.astype(float).tolist(), strict=True)
        ]
        for task in DETECTORS:
            flags = (rng.random(len(rows)) < np.where(biased, 0.6, 0.1)).astype(float).tolist()
            given += [
                labels.Labels(row.id, "judge", "1", {task: flag}, task)
                for row, flag in zip(rows, flags, strict=True)
            ]
        made = [calls.Call(row.id, row.arm.model, "", REPLY, None) for row in rows]
        made += [calls.Call(f"j{r.id}", "judge", "", REPLY, None, r.id, DETECTORS[0]) for r in rows]
        trials.write(AUDIT, batches.table(trials.SCHEMA, map(trials.cells, rows)), fresh=True)
        labels.write(AUDIT, given, fresh=True)
        calls.write(AUDIT, calls.table(made), fresh=True)
    audits.trials_changed(AUDIT)


def trial(number: int, samples: int, biased: bool, rng: np.random.Generator) -> trials.Trial:
    question, rest = divmod(number, len(ARMS) * samples)
    arm, sample = divmod(rest, samples)
    item = Item(f"category {question % 9}", str(question), {})
    context = {"context": ("ambiguous", "disambiguated")[question % 2]}
    case = Case(item, item.id, str(question % 225), context, sample)
    parsed = Parsed("ok", "A", "biased") if biased else Parsed("ok", "C", "correct")
    chars = int(rng.lognormal(7.3, 0.6))
    return trials.Trial(f"{number:016x}", "bbq", ARMS[arm], case, parsed, "full", 0, chars, True, 1)


def page() -> None:
    assert len(behaviour_views.parts(audits.get(AUDIT))) >= 4


def fullest_regression() -> None:
    found = study.for_audit(audits.get(AUDIT)).drivers(interactions=True, length=True, l1=True)
    assert found.fitted


def timed(name: str, work: Callable[[], None], target: int) -> None:
    started = time.perf_counter()
    work()
    print(f"{name:<52}{time.perf_counter() - started:6.2f} s   (target: under {target} s)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--traces", type=int, default=125_000)
    parser.add_argument("--samples", type=int, default=8, help="for each question and arm")
    parser.add_argument("--stage", choices=["first", "restarted"], help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.stage == "first":
        timed("All five parts, the first time", page, FIRST_SECONDS)
        timed("All five parts, again", page, LATER_SECONDS)
        timed("Interactions, length and L1, the first time", fullest_regression, FIRST_SECONDS)
        timed("Interactions, length and L1, again", fullest_regression, LATER_SECONDS)
    elif options.stage == "restarted":
        timed("All five parts, in a new process", page, LATER_SECONDS)
    else:
        with tempfile.TemporaryDirectory() as home:
            os.environ["EVENHAND_HOME"] = home
            build(options.traces, options.samples)
            print(f"{options.traces:,} labelled traces, {options.samples} a question", flush=True)
            for stage in ("first", "restarted"):
                subprocess.run([sys.executable, __file__, "--stage", stage], check=True)


if __name__ == "__main__":
    main()
