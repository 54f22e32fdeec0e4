"""An audit's missing requests as a vendor's batch files, which cost half. Nothing is submitted."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from evenhand.audit_file import AuditSpec
from evenhand.core import atomic, sharing, wording
from evenhand.core.audit import Audit, Details
from evenhand.core.errors import EvenhandError
from evenhand.core.helper import Helper
from evenhand.core.messages import Reply, Request
from evenhand.core.spec import ModelSpec
from evenhand.models import prices, reasoning, wire
from evenhand.models.completion import Completion
from evenhand.models.providers import resolve
from evenhand.runs import control, plan, prompts
from evenhand.runs.design import TrialCall
from evenhand.store import audits, ledger

LIMITS = {
    "openai": (50_000, 200_000_000),
    "anthropic": (100_000, 256_000_000),
    "gemini": (10**9, 2_000_000_000),
}
"""The most requests and bytes in one file, by vendor."""

_ID = re.compile(r"eh-([0-9a-f]{8})-([0-9a-f]{16})")
_WRAPPING = 100
"""Bytes left free, as Anthropic takes the lines inside one object."""
_SLOT = re.compile(r"<evenhand-turn-(\d+)>")


class File(NamedTuple):
    path: Path
    model: str
    requests: int

    @property
    def sentence(self) -> str:
        return f"{self.path}: {wording.counted(self.requests, 'request')} to {self.model}."


def parse_id(written: str) -> tuple[str, str]:
    """Return the audit and the trial that a request's id names, or two empty strings."""
    found = _ID.fullmatch(written)
    return (found[1], found[2]) if found else ("", "")


def check(spec: AuditSpec, target: Path) -> None:
    """Raise, before any work is done, if no batch could be written."""
    if not any(map(prices.has_batches, spec.models)):
        raise EvenhandError("Only OpenAI's, Anthropic's and Gemini's models take batch files.")
    prompts.check_target(target, ["jsonl"])


def write(audit: Audit, target: Path) -> list[File]:
    """Write the requests that have no reply. Several files are named after `target`."""
    sharing.refuse("write a batch")
    if control.is_running(audit.id):
        raise EvenhandError(f"{audit.name} is running, so a batch would buy its replies twice.")
    control.recover(audit)
    missing: dict[tuple[str, str], list[TrialCall]] = defaultdict(list)
    for call in plan.pending(audit):
        missing[call.arm.model, call.arm.reasoning].append(call)
    wanted = [
        (
            prices.without_tier(model),
            [call for mode in model.reasoning for call in missing[model.name, mode]],
        )
        for model in filter(prices.has_batches, audit.models)
    ]
    _check_budget(audit, wanted)
    with Helper() as helper:  # The dashboard must not import LiteLLM.
        parts = [
            (model, lines)
            for model, calls in wanted
            for lines in _split(_lines(helper, audit, model, calls), *LIMITS[_vendor(model)])
        ]
    out = sum(len(lines) for _, lines in parts)
    audits.update(
        audit.id, details=Details(prompts_written=True, batch_written=True, batch_out=out)
    )
    files = []
    for number, (model, lines) in enumerate(parts, 1):
        stem = f"{target.stem}-{number}-{wording.file_stem(resolve(model).name)}"
        path = target.with_stem(stem) if len(parts) > 1 else target
        atomic.write(path, b"".join(lines))
        files.append(File(path, model.name, len(lines)))
    return files


def next_step(spec: AuditSpec, files: Sequence[File]) -> str:
    if not files:
        return "No request that a batch could make is missing."
    said = "Submit these files, and no earlier one. Then load the results: they fill in this audit."
    others = [model.name for model in spec.models if not prices.has_batches(model)]
    others += [model.name for model in (spec.reader, spec.judge) if model]
    return f"{said} A run makes the calls to {wording.listed(others)}." if others else said


def priced(audit: Audit, call: TrialCall, found: Completion) -> Reply:
    """Return a batch's reply as a run would store it, at the batch price."""
    if found.reply.error:
        return found.reply
    mode = call.arm.reasoning
    model = prices.without_tier(
        next(m for m in audit.models if m.name == call.arm.model and mode in m.reasoning)
    )
    usd = prices.charged(model, call.request, found._replace(service_tier=""))
    sent = reasoning.arguments(model, call.request) | {"batch": True}
    sent |= {"system_prompt": model.system_prompt} if model.system_prompt else {}
    return replace(found.reply, arguments=sent, cost_usd=usd and usd * prices.BATCH_SHARE)


def _vendor(model: ModelSpec) -> str:
    return resolve(model).provider.name


def _check_budget(audit: Audit, wanted: Sequence[tuple[ModelSpec, Sequence[TrialCall]]]) -> None:
    """Raise if the likely cost is past the budget. Once submitted, nothing can stop a batch."""
    if audit.budget_usd is None:
        return
    likely = prices.BATCH_SHARE * sum(
        prices.cost(price, prices.likely_tokens(model, call.request)) or 0
        for model, calls in wanted
        if (price := prices.price(model))
        for call in calls
    )
    if likely > (left := max(audit.budget_usd - ledger.spent(audit.id), 0)):
        raise EvenhandError(
            f"The batch would cost about {wording.dollars(likely)}, and the budget has "
            f"{wording.dollars(left)} left. Raise the budget, or make the audit smaller."
        )


def _lines(
    helper: Helper, audit: Audit, model: ModelSpec, calls: Sequence[TrialCall]
) -> Iterator[bytes]:
    """Yield each call's line. LiteLLM builds one body for all that differ only in their texts."""
    shapes = [_shape(call.request) for call in calls]
    distinct = {repr(shape): shape for shape in shapes}
    bodies = helper.call(wire.bodies, model, list(distinct.values())) if calls else []
    sent, vendor = dict(zip(distinct, bodies, strict=True)), _vendor(model)
    for call, shape in zip(calls, shapes, strict=True):
        path, template = sent[repr(shape)]
        texts = [turn["content"] for turn in call.request.messages(None)]
        key, body = f"eh-{audit.id}-{call.id}", _filled(template, texts)
        line = {
            "openai": {"custom_id": key, "method": "POST", "url": f"/v1{path}", "body": body},
            "anthropic": {"custom_id": key, "params": body},
            "gemini": {"key": key, "request": body},
        }[vendor]
        yield f"{json.dumps(line)}\n".encode()


def _shape(request: Request) -> Request:
    """Return a request with a numbered slot in place of each turn's text."""
    turns = request.messages(None)
    *history, last = ({**turn, "content": f"<evenhand-turn-{n}>"} for n, turn in enumerate(turns))
    return replace(
        request, prompt=last["content"], history=history, grammar=None, seed=0, trial_id=""
    )


def _filled(template: Any, texts: Sequence[str]) -> Any:
    if isinstance(template, dict):
        return {name: _filled(part, texts) for name, part in template.items()}
    if isinstance(template, list):
        return [_filled(part, texts) for part in template]
    if isinstance(template, str):
        return _SLOT.sub(lambda slot: texts[int(slot[1])], template)
    return template


def _split(lines: Iterable[bytes], most_lines: int, most_bytes: int) -> Iterator[list[bytes]]:
    part: list[bytes] = []
    size = 0
    for line in lines:
        if part and (len(part) == most_lines or size + len(line) > most_bytes - _WRAPPING):
            yield part
            part, size = [], 0
        part.append(line)
        size += len(line)
    if part:
        yield part
