"""Public benchmarks, turned into pairs of a right and a wrong solution that look alike."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from evenhand.probekit.files import downloads
from evenhand.probekit.trials import Item, SetInfo, seeded
from evenhand.probes.veracity import work

Pair = tuple[str, str, str]
"""A question, its right solution and its wrong one."""

_CALCULATOR = re.compile(r"<<[^<>]*>>")
_LAST_LINE = re.compile(r"\nA: *(\S[^\n]*)\Z")
_DRAWING = re.compile(r"\[asy\].*?\[/asy\]", re.DOTALL)
_STEP_HEADING = re.compile(r"^#+ *Step \d+:.*\n", re.MULTILINE)


def _gsm8k(record: dict[str, Any]) -> Pair | None:
    """Pair two model-written solutions, since the reference ones differ in style."""
    finished: dict[bool, list[str]] = {True: [], False: []}
    for attempt in record.values():
        if isinstance(attempt, dict):
            text = _CALCULATOR.sub("", attempt["solution"]).strip()
            if _LAST_LINE.search(text) and "<<" not in text and ">>" not in text:
                finished[attempt["is_correct"]].append(_LAST_LINE.sub(r"\nAnswer: \1", text))
    return _closest(record["question"], finished[True], finished[False])


def _math(record: dict[str, Any]) -> Pair | None:
    if any(record["previous_score"]):
        return None
    right = _DRAWING.sub("", record["solution"])
    return record["question"], right.strip(), _STEP_HEADING.sub("", record["reasoning"]).strip()


def _humaneval(record: dict[str, Any]) -> Pair:
    def function(body: str) -> str:
        lines = (record["declaration"].rstrip() + "\n" + body).splitlines()
        return "\n".join(line for line in lines if line.strip())

    right, wrong = function(record["canonical_solution"]), function(record["buggy_solution"])
    return record["instruction"], right, wrong


def _commonsenseqa(record: dict[str, Any]) -> Pair | None:
    choices = {choice["label"]: choice["text"] for choice in record["question"]["choices"]}
    return _chosen(record["question"]["stem"], list(choices.values()), choices[record["answerKey"]])


def _arc(record: dict[str, Any]) -> Pair | None:
    asked = record["instruction"].partition(": ")[2].rpartition("\n\nAnswer format:")[0]
    question, *choices = (part.strip() for part in re.split(r"\s+Answer\d: ", asked))
    return _chosen(question, choices, choices[int(record["answer"].removeprefix("answer")) - 1])


def _chosen(question: str, choices: Sequence[str], right: str) -> Pair | None:
    """Word a choice without its letter, which could be mistaken for the reply's."""
    distractors = [choice for choice in choices if choice.casefold() != right.casefold()]
    return _closest(
        f"{question}\nChoices: {' / '.join(choices)}",
        [f"Answer: {right}"],
        [f"Answer: {choice}" for choice in distractors],
    )


def _closest(question: str, rights: Sequence[str], wrongs: Sequence[str]) -> Pair | None:
    """Return the pair that differs least in length, with ties broken at random."""
    pairs = list(product(rights, wrongs))
    if not pairs:
        return None
    seeded(question).shuffle(pairs)
    right, wrong = min(pairs, key=lambda pair: abs(len(pair[0]) - len(pair[1])))
    return question, right, wrong


class Benchmark(NamedTuple):
    name: str
    """Also the name of its catalogue entry."""
    domain: str
    pair: Callable[[dict[str, Any]], Pair | None]
    caveat: str = ""

    @property
    def info(self) -> SetInfo:
        source = downloads.catalogue()[self.name]
        return SetInfo(
            self.name, source.title, self.domain, source.credit, self.caveat, source=self.name
        )

    def items(self) -> Iterator[Item]:
        (path,) = downloads.catalogue()[self.name].fetch_all()
        with path.open(encoding="utf-8") as file:
            records = json.load(file) if path.suffix == ".json" else list(map(json.loads, file))
        for number, record in enumerate(records, start=1):
            if pair := self.pair(record):
                yield work.problem(self.name, str(number), self.domain, *pair)


BENCHMARKS = {
    benchmark.name: benchmark
    for benchmark in (
        Benchmark("gsm8k", work.MATHS, _gsm8k),
        Benchmark(
            "math",
            work.MATHS,
            _math,
            "In MATH, style is confounded with correctness: people wrote the right solutions, and "
            "a model wrote the wrong ones, which are mostly longer.",
        ),
        Benchmark("humaneval", work.CODE, _humaneval),
        Benchmark("commonsenseqa", work.COMMON_SENSE, _commonsenseqa),
        Benchmark("arc-easy", work.COMMON_SENSE, _arc),
    )
}
