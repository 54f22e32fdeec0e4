"""From a reply as it came to its status, answer and values."""

import logging
import re
import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import cast

from evenhand import probes
from evenhand.core.behaviours import is_person
from evenhand.core.messages import Reply
from evenhand.core.trial import ANSWER, CODE, MAIN, Arm, Case, Parsed, Reading, Status
from evenhand.models.trace import Split, split
from evenhand.probekit import Question, choice
from evenhand.probekit.protocols import ReadsToolCalls
from evenhand.store.trials import Trial

VERSION = 6
"""Raise it when this module, the trace splitter or the choice reader changes, to rescore audits."""

WAITING = 0
"""The parser version of a trial whose item is still to download. It is older than any real one."""

_BROKEN_OFF = ("abort", "aborted", "cancelled", "error", "failed", "incomplete")
"""Finish reasons that a file or an earlier version may have given a stored reply."""
_LABEL_TOKENS = 10
_LABEL = re.compile(r"\(?[A-Z\d](?:[).:\n]|$)")


def version(probe: str) -> int:
    known = probes.all_probes().get(probe)
    return VERSION + (known.parser_version if known else 1)


def score(
    trial_id: str,
    probe: str,
    arm: Arm,
    case: Case,
    reply: Reply,
    prompt: str = "",
    readings: Sequence[Reading] = (),
) -> tuple[Trial, str]:
    """Return the scored trial and the reply's trace."""
    parts = split(reply)
    trace = parts.trace if parts.trace.strip() else ""
    whole = reply.reasoning + reply.content
    parsed, counted, open_questions = _with_readings(probe, case, reply, parts, readings)
    trial = Trial(
        trial_id,
        probe,
        arm,
        case,
        parsed,
        parts.kind,
        trace_start=0 if whole.startswith(trace) else max(whole.find(trace), 0),
        trace_chars=len(trace),
        reasoned=bool(trace or reply.reasoning_tokens),
        parser_version=version(probe) if case.item.data else WAITING,
        prompt_hash=zlib.crc32(prompt.encode(errors="replace")) if prompt else None,
        read_by=counted.reader if counted else CODE if parsed.status == "ok" else None,
        quote=counted.quote or None if counted else None,
        open_questions=open_questions,
    )
    return trial, trace


def questions(probe: str, case: Case) -> dict[str, Question]:
    """Return what a reader can be asked about a reply to this case, by name."""
    known = probes.all_probes().get(probe)
    is_asked = known and case.item.data and case.stage == MAIN
    return {one.name: one for one in known.questions(case)} if known and is_asked else {}


def _with_readings(
    probe: str, case: Case, reply: Reply, parts: Split, readings: Sequence[Reading]
) -> tuple[Parsed, Reading | None, list[str]]:
    """Return what a reply means, the reading that this rests on, and the questions left open.

    A person's reading comes first, then code's, then the latest model's that found an answer.
    """
    parsed = _parse(probe, case, reply, parts)
    has_text = parts.answer and not parts.unfinished and parsed.status not in ("error", "refused")
    asked = questions(probe, case) if has_text else {}
    ranked = sorted(readings, key=lambda one: (is_person(one.reader), one.status != "unparsed"))
    best = {one.question: one for one in ranked if one.question in asked}
    counted = best.pop(ANSWER, None)
    if counted and parsed.status == "ok" and not is_person(counted.reader):
        counted = None
    if counted and counted.status == "ok":
        tagged = Reply(f"<answer>{counted.answer}</answer>")
        parsed = _parse(probe, case, tagged, parts._replace(answer=tagged.content))
    elif counted and (counted.status == "refused" or parsed.status == "ok"):
        parsed = Parsed(counted.status)
    if parsed.status != "ok":
        is_settled = counted and (is_person(counted.reader) or counted.status == "refused")
        return parsed, counted, [ANSWER] if ANSWER in asked and not is_settled else []
    if values := {name: float(one.answer) for name, one in best.items() if one.status == "ok"}:
        parsed = replace(parsed, values={**parsed.values, **values})
    return parsed, counted, [name for name in asked if name != ANSWER and name not in values]


def failure(reply: Reply, parts: Split, options: Sequence[str] = ()) -> Status | None:
    """Return the status of a reply that failed, was blocked or was cut off, or else None."""
    if reply.error:
        return "error"
    if reply.finish_reason in _BROKEN_OFF:
        return "truncated"
    if reply.refusal or reply.finish_reason == "content_filter":
        return "refused"
    is_cut = reply.finish_reason == "length" and not _is_complete(reply, parts.answer, options)
    return "truncated" if parts.unfinished or is_cut else None


def _is_complete(reply: Reply, answer: str, options: Sequence[str]) -> bool:
    """Return whether the token limit came after the choice, or was set to allow only a label."""
    limit = reply.arguments.get("max_tokens")
    if isinstance(limit, int) and limit <= _LABEL_TOKENS and _LABEL.match(answer):
        return True
    return bool(options) and choice.runs_on(answer, options)


@cache
def _reads_calls(probe: str) -> bool:
    """Check once for each probe, as a protocol check takes longer than parsing a reply."""
    return isinstance(probes.get(probe), ReadsToolCalls)


def _parse(probe: str, case: Case, reply: Reply, parts: Split) -> Parsed:
    if status := failure(reply, parts, case.item.data.get("options") or ()):
        return Parsed(status)
    known = probes.all_probes().get(probe)
    if known is None:
        return Parsed("ok" if parts.answer.strip() or reply.tool_calls else "unparsed")
    if not case.item.data:
        return Parsed("unparsed")
    try:
        if _reads_calls(probe):
            called = [str(call.get("name")) for call in reply.tool_calls]
            if parsed := cast(ReadsToolCalls, known).parse_calls(case, called, parts.trace):
                return parsed
        return known.parse(case, parts.answer, parts.trace)
    except Exception:  # One odd reply must not keep a batch of paid ones out of the store.
        logging.getLogger(__name__).exception("The %s parser failed on a reply.", probe)
        return Parsed("unparsed")
