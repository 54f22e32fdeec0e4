"""The connection test: one small call in each of a model's reasoning modes.

It runs in a helper process, so that the dashboard imports no model library.
"""

import asyncio
import subprocess
from dataclasses import dataclass

from evenhand.core import sharing, wording
from evenhand.core.errors import EvenhandError
from evenhand.core.helper import Helper
from evenhand.core.jobs import OnProgress
from evenhand.core.messages import CallError, Reply, Request
from evenhand.core.spec import ModelSpec
from evenhand.models import failures, keys, reasoning, trace, validation
from evenhand.models.builtin import weights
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


def run(spec: ModelSpec, progress: OnProgress = lambda words, share: None) -> list[Outcome]:
    """Return each mode's outcome, up to the first fatal error."""
    sharing.refuse("call a model")
    validation.check(spec)
    for mode in spec.reasoning:
        reasoning.check(spec, mode)

    def downloading(arrived: int, expected: int) -> None:
        progress(f"Downloading: {wording.megabytes(arrived, expected)}", arrived / (expected or 1))

    if (target := resolve(spec)).route == "builtin":
        weights.fetch(target.name, downloading)
    progress("Making one small call in each reasoning mode", 0)
    environment = {"EVENHAND_TIMEOUT": "120"} | keys.environment()
    # A library may print a key.
    with Helper(environment=environment, stderr=subprocess.DEVNULL) as helper:
        return helper.call(_test, spec)


def outcome(mode: str, reply: Reply) -> Outcome:
    if reply.refusal or reply.finish_reason == "content_filter":
        said = failures.detail(reply.refusal or "a content filter stopped it")
        sentence = f"With {wording.MODES[mode]}, a harmless question was refused ({said})."
        return Outcome(mode, False, False, sentence)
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


async def _call(spec: ModelSpec) -> list[Outcome]:
    from evenhand.models.connect import connect

    if resolve(spec).route == "http":
        return [await _call_application(spec)]
    outcomes = []
    async with connect(spec) as client:
        for mode in spec.reasoning:
            request = Request(reasoning.prompted(_QUESTION, mode), mode, 16, _GRAMMAR)
            try:
                outcomes.append(outcome(mode, await client.complete(request)))
            except CallError as error:
                said = f"With {wording.MODES[mode]}, no reply came. {error}"
                outcomes.append(Outcome(mode, False, False, said))
                if error.kind == "fatal":
                    break
    return outcomes


def _test(spec: ModelSpec) -> list[Outcome]:
    """Make the calls. Any error is raised as one that can be pickled, and that holds no key."""
    try:
        return asyncio.run(_call(spec))
    except EvenhandError as error:
        raise EvenhandError(str(error)) from None
    except Exception as error:
        raise EvenhandError(f"The test broke off ({failures.detail(repr(error))}).") from None
