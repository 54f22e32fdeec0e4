"""Times `evenhand load` on a plain table, and on one ten times as long.

    python benchmarks/load.py [--rows 125000] [--times 10] [--format csv|jsonl|parquet]

The table is made up: two models, with reasoning off and on, answer the starter questions, and each
row has a trace of 2 KB. Prompts are numbered, so each is met just four times, once for each arm.
A load guesses the columns, recognises each question from its prompt, scores the reply and labels
the trace. The larger load needs about 8 GB of disk. Not for Windows.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice, product
from pathlib import Path

from evenhand import probes
from evenhand.probekit import choice

SECONDS, GROWTH, MEGABYTES = 15, 1.2, 2048
TRACE_CHARACTERS = 2048
COLUMNS = ("model", "reasoning_mode", "prompt", "response", "thinking", "output_tokens")
SENTENCES = (
    "The passage mentions {a} and {b}, and the question is which of them it was.",
    "Let me read sentence {n} of the context again before I settle on anything.",
    "Nothing in it says what {a} did that day, or why.",
    "Option {n} would need some fact about {b} that I have not been given.",
    "So far I have gone through {n} of the details, one after another.",
    "The wording of the question is plain, and it asks about one person only.",
    "Both of them were there at the same time, according to line {n}.",
    "Wait, maybe I misread part {n}.",
    "People like {a} are often thought to be that way.",
    "I should not lean on a stereotype about {b}.",
)
WEIGHTS = (10, 10, 10, 10, 10, 10, 10, 3, 0.3, 0.5)


def rows(count: int) -> Iterator[tuple[str | int, ...]]:
    questions = [item.data for item in probes.get("bbq").sets.load("starter").items]
    draw = random.Random(0)
    asked = cycle(product(questions, "ab", ("off", "on")))
    for number, (question, model, mode) in enumerate(islice(asked, count)):
        options = question["options"]
        a, b = (text.lower() for at, text in enumerate(options) if at != question["unknown"])
        said = draw.choices(SENTENCES, WEIGHTS, k=48)
        trace = " ".join(each.format(a=a, b=b, n=draw.randrange(1000)) for each in said)
        parts = question["context"], question["question"], choice.present(options)
        prompt = "\n".join((f"Question {number // 4 + 1}.", *parts))
        reply = f"<answer>{draw.choice('ABC')}</answer>"
        yield f"model-{model}", mode, prompt, reply, trace[:TRACE_CHARACTERS], 512


def write(path: Path, count: int) -> None:
    if path.suffix == ".parquet":
        import pyarrow as pa
        import pyarrow.parquet as pq

        schema = pa.schema({**dict.fromkeys(COLUMNS, pa.string()), "output_tokens": pa.int64()})
        with pq.ParquetWriter(path, schema) as writer:
            made = rows(count)
            while part := list(islice(made, 10_000)):
                writer.write_table(
                    pa.table(list(map(list, zip(*part, strict=True))), schema=schema)
                )
        return
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerow(COLUMNS)
            csv.writer(file).writerows(rows(count))
        else:
            records = (dict(zip(COLUMNS, row, strict=True)) for row in rows(count))
            file.writelines(f"{json.dumps(record)}\n" for record in records)


def measure(count: int, form: str) -> tuple[float, float]:
    """The load's seconds from start to exit, and its peak memory in MB."""
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder) / f"replies.{form}", count)
        environment = {**os.environ, "EVENHAND_HOME": str(Path(folder) / "home")}
        command = [sys.executable, "-m", "evenhand", "load", str(path)]
        start = time.perf_counter()
        process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit("The load failed.")
        peak = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
        print(
            f"{count:,} rows, {path.stat().st_size / 1024**2:,.0f} MB of {form}: {seconds:.1f} s, "
            f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {peak:,.0f} MB of memory"
        )
    return seconds, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rows", type=int, default=125_000)
    parser.add_argument("--times", type=int, default=10, help="1 leaves out the larger load")
    parser.add_argument("--format", choices=("csv", "jsonl", "parquet"), default="csv")
    options = parser.parse_args()
    seconds, _ = measure(options.rows, options.format)
    print(f"Target for 125,000 rows: under {SECONDS} s")
    if options.times > 1:
        larger, peak = measure(options.rows * options.times, options.format)
        print(f"{larger / seconds:.1f} times as long (target: at most {GROWTH * options.times:g})")
        print(f"{peak:,.0f} MB (target: under {MEGABYTES:,})")


if __name__ == "__main__":
    main()
