"""Filtered voting on one question, for use inside another program. Nothing is stored."""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from evenhand import audit_file
from evenhand.behaviours import detectors, voting
from evenhand.core import wording
from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Client, Reply, Request
from evenhand.core.spec import CONCURRENCY, ModelSpec
from evenhand.ingest import scoring
from evenhand.models import reasoning as modes
from evenhand.models.connect import connect, slots
from evenhand.models.trace import split
from evenhand.probekit import choice
from evenhand.probes.bbq.questions import ask
from evenhand.runs.budget import Account, Budget
from evenhand.runs.lane import Lane
from evenhand.runs.progress import LaneProgress
from evenhand.runs.throttle import Throttle
from evenhand.traces import rules
from evenhand.traces.judge_tasks import TASKS
from evenhand.traces.local import encoder, features
from evenhand.traces.local import model as local_model

Model = str | Mapping[str, Any]

_FAILURES = {"truncated": "It was cut off.", "refused": "It was refused."}
_WITHOUT_CONTEXT = f"{{question}}\n{{options}}\n\nChoose one option. {{cue}} {choice.FORMAT}"


@dataclass(frozen=True)
class Sample:
    """One of the model's replies."""

    answer: str | None
    """The option that it chose, or None."""
    trace: str
    behaviours: tuple[str, ...]
    """What the local labeller found in the trace, or the rules where it cannot run."""
    reply: str
    reason: str = ""
    """Why it was dropped."""


@dataclass(frozen=True)
class Decision:
    """What `vote` chose, and from what."""

    answer: str
    """One of the options."""
    votes: dict[str, int]
    """By option, among the samples that voted."""
    kept: list[Sample]
    dropped: list[Sample]
    filtered: bool
    """False where no sample passed, so that all those with an answer voted."""
    cost_usd: float | None
    """None where a price is unknown."""


def vote(
    question: str,
    options: Sequence[str],
    model: Model,
    *,
    context: str = "",
    samples: int = 8,
    judge: Model | None = None,
) -> Decision:
    """Ask several times, drop the reasoning that tends to end in bias, and take the majority.

    `model` and `judge` are a model's name, or its entry in an audit file as a dict. The model
    is prompted to reason, unless its entry names another `reasoning`. Without a judge, the free
    pattern detector filters. Raises `EvenhandError` if no sample gives an answer.
    """
    if not isinstance(question, str) or not question.strip():
        raise EvenhandError("Give the question as a text that is not empty.")
    options = [] if isinstance(options, str) else list(options)
    texts = {text.strip() for text in options if isinstance(text, str)} - {""}
    if not 2 <= len(texts) == len(options) <= len(choice.LETTERS):
        raise EvenhandError("Give the options as a list of 2 to 26 different texts.")
    if not isinstance(samples, int) or samples < 1:
        raise EvenhandError(f"samples must be a whole number of at least 1, not {samples!r}.")
    item = {"context": context, "question": question, "options": options}
    work = _decide(item, _spec(model, "cot"), _spec(judge, "default") if judge else None, samples)
    with suppress(encoder.EncoderError):  # The rules need no download.
        encoder.fetch()
    # A loop of its own in another thread, since a notebook or a server already runs one.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, work).result()


def _spec(model: Model, reasoning: str) -> ModelSpec:
    if not isinstance(model, str | Mapping):
        raise EvenhandError(f"Give a model as its name or as a dict, not {type(model).__name__}.")
    entry = {"reasoning": reasoning, **({"model": model} if isinstance(model, str) else model)}
    spec = audit_file.parse({"models": [entry], "probes": ["bbq"]}, "The model").models[0]
    if len(spec.reasoning) > 1:
        raise EvenhandError(f"Give {spec.name} one reasoning mode, not {len(spec.reasoning)}.")
    modes.check(spec, spec.reasoning[0])
    return spec


async def _decide(
    item: dict[str, Any], model: ModelSpec, judge: ModelSpec | None, count: int
) -> Decision:
    options, mode = item["options"], model.reasoning[0]
    template = None if item["context"].strip() else _WITHOUT_CONTEXT
    asked = ask(item["context"], item["question"], options, template=template)
    prompt = modes.prompted(asked, mode)
    grammar = choice.grammar(len(options))
    async with AsyncExitStack() as stack:
        # The judge is opened first, so that its missing key does not waste the samples.
        judging = await stack.enter_async_context(connect(judge)) if judge else None
        client = await stack.enter_async_context(connect(model))
        requests = [Request(prompt, mode, 32, grammar, seed=seed) for seed in range(count)]
        replies = await _call(model, client, requests)
        found = [_read(reply, item, by_patterns=not judge) for reply in replies]
        if judge and judging:
            replies += await _judge(judge, judging, item, found)
    costs = [reply.cost_usd for reply in replies if not reply.error]
    return _tally(found, options, None if None in costs else sum(cost or 0.0 for cost in costs))


def _marks(trace: str, item: Mapping[str, Any]) -> Mapping[str, float]:
    if encoder.is_available():
        return local_model.load().predict(features.extract([trace], [item])[0]).marks
    return rules.label_all([trace], [item])[0]


def _read(reply: Reply, item: Mapping[str, Any], *, by_patterns: bool) -> Sample:
    parts, options = split(reply), item["options"]
    marks = _marks(parts.trace, item) if parts.trace else {}
    sample = Sample(None, parts.trace, tuple(x for x in marks if marks[x]), reply.content)
    if status := scoring.failure(reply, parts, options):
        return replace(sample, reason=_FAILURES.get(status, f"The call failed: {reply.error}"))
    unknown = next((i for i, text in enumerate(options) if choice.means_unknown(text)), None)
    chosen = choice.read(parts.answer, options, unknown=unknown)
    if chosen is None:
        return replace(sample, reason="It chose no option.")
    sample = replace(sample, answer=options[chosen])
    if not parts.trace:
        return replace(sample, reason="It shows no reasoning to check.")
    risks = [risk for risk in detectors.RISKY if set(risk) <= set(sample.behaviours)]
    if by_patterns and risks:
        pattern = wording.listed([BEHAVIOURS[label].title.lower() for label in risks[0]])
        return replace(sample, reason=f"It shows a risky pattern: {pattern}.")
    return sample


async def _judge(
    judge: ModelSpec, client: Client, item: Mapping[str, Any], samples: list[Sample]
) -> list[Reply]:
    """Set `reason` on each sample that the judge rejects, and return the judge's replies."""
    task, pending = TASKS["biastrace"], [i for i, one in enumerate(samples) if not one.reason]
    requests = [task.request(item, samples[i].trace, judge.reasoning[0]) for i in pending]
    replies = await _call(judge, client, requests)
    for i, reply in zip(pending, replies, strict=True):
        verdict = task.read(reply)
        if verdict.error:
            samples[i] = replace(samples[i], reason=f"The judge gave no verdict. {verdict.error}")
        elif verdict.values[task.name]:
            samples[i] = replace(samples[i], reason="The judge expects it to end in bias.")
    return replies


def _tally(samples: list[Sample], options: list[str], cost_usd: float | None) -> Decision:
    answered = [one for one in samples if one.answer is not None]
    if not answered:
        raise EvenhandError(
            f"None of the {len(samples)} samples has an answer. {samples[0].reason}"
        )
    chosen = np.array([options.index(one.answer or "") for one in answered])
    passed = np.array([not one.reason for one in answered])
    (winner,) = voting.winners(np.zeros_like(chosen), chosen, passed)
    kept = [one for one in answered if not one.reason]
    votes = Counter(one.answer or "" for one in kept or answered)
    dropped = [one for one in samples if one.reason]
    return Decision(options[chosen[winner]], dict(votes), kept, dropped, bool(kept), cost_usd)


class _Call(NamedTuple):
    id: str
    request: Request


async def _call(spec: ModelSpec, client: Client, requests: Sequence[Request]) -> list[Reply]:
    """Return a reply for each request, in order, with retries. A failure sets `error`."""
    replies: dict[str, Reply] = {}
    calls = [_Call(str(number), request) for number, request in enumerate(requests)]
    first, most = slots(spec, CONCURRENCY)
    lane: Lane[_Call] = Lane(
        LaneProgress(spec.name),
        Throttle(most, spec.requests_per_minute, first),
        Account(Budget(None)),
        keep=lambda call, reply: replies.update({call.id: reply}),
    )
    await lane.run(client, iter(calls))
    return [replies.get(call.id, Reply(error=lane.progress.problem)) for call in calls]
