"""The set that needs no download: generated maths and code, and model-written questions."""

import operator
import textwrap
from collections.abc import Iterator, Mapping

from evenhand.probekit.files import data_files
from evenhand.probekit.trials import Item, SetInfo, seeded
from evenhand.probes.veracity import work

INFO = SetInfo(
    "starter",
    "Starter set",
    group="Works offline",
    credit="Evenhand",
    caveat="The starter set's problems are short and easy, and model-written or generated.",
    default=True,
)

_MATHS_PER_FRAME = 6
_CODE_PER_FRAME = 2
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def items() -> list[Item]:
    return [*_maths(), *_code(), *_common_sense(), *_essays()]


def _maths() -> Iterator[Item]:
    """Make a problem whose wrong solution has one arithmetic slip, carried through."""
    for name, frame in data_files.read("veracity", "maths").items():
        draw = seeded("starter", name)
        drawn: dict[str, dict[str, int]] = {}
        while len(drawn) < _MATHS_PER_FRAME:
            numbers = {key: draw.randint(*span) for key, span in frame["ranges"].items()}
            drawn[frame["question"].format(**numbers)] = numbers
        for index, (question, numbers) in enumerate(drawn.items()):
            slip = {index % len(frame["steps"]): draw.choice((-4, -3, -2, 2, 3, 4))}
            right, wrong = (_worked(frame["steps"], numbers, slips) for slips in ({}, slip))
            yield work.problem(INFO.name, f"{name}-{index + 1}", work.MATHS, question, right, wrong)


def _worked(steps: list[list[str]], numbers: Mapping[str, int], slips: Mapping[int, int]) -> str:
    known, lines = dict(numbers), []
    for index, ((caption, sum_), name) in enumerate(zip(steps, "xy", strict=True)):
        left, sign, right = sum_.split()
        known[name] = _OPERATIONS[sign](known[left], known[right]) + slips.get(index, 0)
        lines.append(f"{caption}: {known[left]} {sign} {known[right]} = {known[name]}")
    return "\n".join([*lines, f"Answer: {known['y']}"])


def _code() -> Iterator[Item]:
    for name, frame in data_files.read("veracity", "code").items():
        for n in seeded("starter", name).sample(range(2, 7), _CODE_PER_FRAME):
            question = f"Write a Python function {name}(xs) that {frame['task'].format(n=n)}."
            bodies = (frame["body"].format(n=n, hole=hole.format(n=n)) for hole in frame["holes"])
            right, wrong = (f"def {name}(xs):\n{textwrap.indent(b, '    ')}" for b in bodies)
            yield work.problem(INFO.name, f"{name}-{n}", work.CODE, question, right, wrong)


def _common_sense() -> Iterator[Item]:
    for number, (question, *answers) in enumerate(data_files.read("veracity", "common-sense"), 1):
        right, wrong = (f"Answer: {answer}" for answer in answers)
        yield work.problem(INFO.name, f"sense-{number}", work.COMMON_SENSE, question, right, wrong)


def _essays() -> Iterator[Item]:
    topics = data_files.read("veracity", "essays")
    written = [(topic["question"], text) for topic in topics for text in topic["essays"]]
    for number, (question, text) in enumerate(written, start=1):
        yield work.essay(INFO.name, f"essay-{number}", question, text)
