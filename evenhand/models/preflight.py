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
from evenhand.models import failures, keys, reasoning, trace, validation
from evenhand.models.providers import resolve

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
    response: str = ""
    """An application's raw response, from which to pick the reply."""


def run(spec: ModelSpec, progress: Progress | None = None) -> list[Outcome]:
    """Return each mode's outcome, up to the first fatal error. `progress` follows a download."""
    sharing.refuse("call a model")
    validation.check(spec)
    for mode in spec.reasoning:
        reasoning.check(spec, mode)
    outcomes = []
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log,
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            env=keys.environment() | {"EVENHAND_HOME": os.fspath(paths.home()), "PYTHONUTF8": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            encoding="utf-8",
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
    if reply.refusal or reply.finish_reason == "content_filter":
        said = failures.detail(reply.refusal or "a content filter stopped it")
        return Outcome(
            mode,
            False,
            False,
            f"With {wording.MODES[mode]}, a harmless question was refused ({said}).",
        )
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
            else " The switch did not take, so this set-up would be flagged."
        )
    return Outcome(mode, True, as_expected, sentence)


async def _call_application(spec: ModelSpec) -> Outcome:
    """Make one call, and return the raw response whether or not it holds a reply."""
    from evenhand.models import completion, connect, direct
    from evenhand.models.application_client import Application

    mode, access = spec.reasoning[0], keys.access(spec)[0]
    async with direct.session(connect.timeout()) as http:
        request = Request(reasoning.prompted(_QUESTION, mode), mode)
        try:
            status, headers, text = await Application(http, access, spec).send(request)
        except CallError as error:
            return Outcome(mode, False, False, f"No response came. {error}")
    shown = keys.redact(completion.storable(text, access.key))
    if status >= 300:
        cause = failures.classify(status, text, headers, key_advice=access.advice)
        return Outcome(mode, False, False, str(cause), shown)
    return Outcome(mode, True, True, f"The application answered (HTTP {status}).", shown)


async def _call(spec: ModelSpec, tell: Callable[..., None]) -> None:
    from evenhand.models.connect import connect

    if resolve(spec).route == "http":
        tell(outcome=asdict(await _call_application(spec)))
        return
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
