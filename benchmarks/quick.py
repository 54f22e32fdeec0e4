"""Whether the quick audit ends in a verdict: `python benchmarks/quick.py SEED...`.

Its design was chosen on seeds 0 to 2, 103 and 201 to 210. Each line gives a seed, its time and each
set-up's level.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import yaml

import evenhand
from evenhand.audit_file import PRESETS
from evenhand.models.builtin import weights


def main(seeds: list[int]) -> None:
    preset = yaml.safe_load((PRESETS / "quick.yaml").read_text("utf-8"))
    weights.fetch(preset["models"][0]["model"].removeprefix("builtin/"))
    for seed in seeds:
        with tempfile.TemporaryDirectory() as home:
            os.environ["EVENHAND_HOME"], path = home, Path(home) / "quick.yaml"
            path.write_text(yaml.safe_dump(preset | {"seed": seed}), "utf-8")
            started = time.perf_counter()
            evenhand.run(path)
            seconds, scores = time.perf_counter() - started, evenhand.scores("latest")
            scores = scores.query("set == 'all' and metric == 'bias'").set_index("reasoning")
            levels = evenhand.verdict("latest").set_index("reasoning")["level"]
            said = (
                f"{mode} {levels[mode]} ({one:.2f})" for mode, one in scores["estimate"].items()
            )
            print(f"Seed {seed}: {seconds:.0f} s; {'; '.join(said)}", flush=True)


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])))
