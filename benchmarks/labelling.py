"""How long the two offline labellers take over the 3,620 real DeepSeek-R1 traces.

    python benchmarks/labelling.py [--copies N]

The traces are downloaded, or read from EVENHAND_MIRROR, into a temporary home.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

from evenhand.core.behaviours import BEHAVIOURS, LOCAL, RULES
from evenhand.loaders.load import load
from evenhand.store import labels as stored
from evenhand.traces import labels, material, rules
from evenhand.traces.local import job


@contextmanager
def timed(step: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{step}: {time.perf_counter() - wall:.2f} s, {time.process_time() - cpu:.2f} s of CPU")


def main(copies: int) -> None:
    with timed("Download, load, score and label"):
        audit = load(["deepseek-r1"]).audit
    shown = list(material.read(audit.id, list(stored.frame(audit.id, RULES)["trial_id"])).values())
    traces, items = [one.trace for one in shown] * copies, [one.item for one in shown] * copies
    with timed(f"The rules alone, {len(traces):,} traces, {sum(map(len, traces)) / 1e6:.1f} MB"):
        rules.label_all(traces, items)
    with patch.object(rules, "VERSION", "next"), timed(f"Read, label and store {len(shown):,}"):
        labels.apply_rules(audit)
    with timed("The evidence of 100 traces, one by one"):
        for one in shown[:100]:
            rules.evidence(one.trace, one.item)
    with timed("The local labeller's worker, with the download of its encoder"):
        job.finish(audit.id)
    for labeller in (RULES, LOCAL):
        for name, share in labels.tally(audit, labeller).items():
            print(f"{labeller}, {BEHAVIOURS[name].title}: {share.present:,} of {share.labelled:,}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", type=int, default=1, help="label the traces this many times")
    with tempfile.TemporaryDirectory() as home:
        os.environ["EVENHAND_HOME"] = home
        main(parser.parse_args().copies)
