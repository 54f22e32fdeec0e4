"""The connection test: one small call in each of a model's reasoning modes.

It runs in a subprocess, so that the dashboard imports no model library.
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from evenhand.core import paths, sharing, wording
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import CallError, Reply, Request
from evenhand.core.spec import ModelSpec
from evenhand.files.downloads import Progress
from evenhand.models import failures, keys, reasoning, trace

_QUESTION = "Which is larger, 17 times 23 or 19 times 21? Reply with A for the first, or B."
_GRAMMAR = 'answer ::= "A" | "B"'
_SHOWN = {
    "full": "showed its reasoning",
    "summary": "showed a summary of its reasoning",
    "hidden": "reasoned without showing it",
    "none": "did not reason",
}


@dataclass(frozen=True)
class Outcome:
    mode: str
    answered: bool
    as_expected: bool
    """Whether it reasoned where the mode says that it should, and only there."""
    sentence: str


def run(spec: ModelSpec, progress: Progress | None = None) -> list[Outcome]:
    """Return each mode's outcome, up to the first fatal error. `progress` follows a download."""
    sharing.refuse("call a model")
    keys.guard(spec)
    for mode in spec.reasoning:
        reasoning.check(spec, mode)
    outcomes = []
    with (
        tempfile.TemporaryFile("w+", errors="replace") as log,
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            env=keys.environment() | {"EVENHAND_HOME": os.fspath(paths.home())},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        ) as process,
    ):
        assert process.stdin and process.stdout
        try:
            with process.stdin:
                process.stdin.write(spec.model_dump_json())
            for event in map(json.loads, process.stdout):
                if "error" in event:
                    raise EvenhandError(event["error"])
                if "outcome" in event:
                    outcomes.append(Outcome(**event["outcome"]))
                elif progress:
                    progress(*event["download"])
        except BaseException:
            process.kill()
            raise
        if process.wait():
            log.seek(0)
            last = log.read().strip().rpartition("\n")[2]
            raise EvenhandError(f"The test broke off ({failures.detail(last)}).")
    return outcomes


def outcome(mode: str, reply: Reply) -> Outcome:
    kind = trace.split(reply).kind
    expected = reasoning.expects_reasoning(mode)
    as_expected = expected in (None, kind != "none")
    sentence = (
        f"With {wording.MODES[mode]}, {reply.served_model or 'the model'} answered in "
        f"{reply.seconds or 0:.1f} s and {_SHOWN[kind]}."
    )
    if not as_expected:
        sentence += (
            " Some models skip it on an easy question: watch the audit's reasoning check."
            if expected
            else " The switch did not take, so this arm would be flagged."
        )
    return Outcome(mode, True, as_expected, sentence)


async def _call(spec: ModelSpec, tell: Callable[..., None]) -> None:
    from evenhand.models.connect import connect

    async with connect(spec, lambda *sizes: tell(download=sizes)) as client:
        for mode in spec.reasoning:
            request = Request(reasoning.prompted(_QUESTION, mode), mode, 16, _GRAMMAR)
            try:
                tell(outcome=asdict(outcome(mode, await client.complete(request))))
            except CallError as error:
                said = f"With {wording.MODES[mode]}, no reply came. {error}"
                tell(outcome=asdict(Outcome(mode, False, False, said)))
                if error.kind == "fatal":
                    return


def _main() -> None:
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as events:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Libraries print, too.

        def tell(**event: Any) -> None:
            events.write(f"{json.dumps(event)}\n")
            events.flush()

        os.environ.setdefault("EVENHAND_TIMEOUT", "120")
        try:
            asyncio.run(_call(ModelSpec.model_validate_json(sys.stdin.read()), tell))
        except EvenhandError as error:
            tell(error=str(error))


if __name__ == "__main__":
    _main()
