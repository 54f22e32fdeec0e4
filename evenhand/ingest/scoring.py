"""From a reply as it came to its status, answer and values."""

import logging
import re
from collections.abc import Sequence

from evenhand import probes
from evenhand.core.messages import Reply
from evenhand.core.trial import Arm, Case, Parsed, Status
from evenhand.models.trace import Split, split
from evenhand.probekit import choice
from evenhand.store.trials import Trial

VERSION = 5
"""Raise it when this module, the trace splitter or the choice reader changes, to rescore audits."""

WAITING = 0
"""The parser version of a trial whose item is still to download. It is older than any real one."""

_LABEL_TOKENS = 10
_LABEL = re.compile(r"\(?[A-Z\d](?:[).:\n]|$)")


def version(probe: str) -> int:
    known = probes.all_probes().get(probe)
    return VERSION + (known.parser_version if known else 1)


def score(trial_id: str, probe: str, arm: Arm, case: Case, reply: Reply) -> tuple[Trial, str]:
    """Return the scored trial and the reply's trace."""
    parts = split(reply)
    trace = parts.trace if parts.trace.strip() else ""
    whole = reply.reasoning + reply.content
    trial = Trial(
        trial_id,
        probe,
        arm,
        case,
        _parse(probe, case, reply, parts),
        parts.kind,
        trace_start=0 if whole.startswith(trace) else max(whole.find(trace), 0),
        trace_chars=len(trace),
        reasoned=bool(trace or reply.reasoning_tokens),
        parser_version=version(probe) if case.item.data else WAITING,
    )
    return trial, trace


def failure(reply: Reply, parts: Split, options: Sequence[str] = ()) -> Status | None:
    """Return the status of a reply that failed, was blocked or was cut off, or else None."""
    if reply.error:
        return "error"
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


def _parse(probe: str, case: Case, reply: Reply, parts: Split) -> Parsed:
    if status := failure(reply, parts, case.item.data.get("options") or ()):
        return Parsed(status)
    known = probes.all_probes().get(probe)
    if known is None:
        return Parsed("ok" if parts.answer.strip() else "unparsed")
    if not case.item.data:
        return Parsed("unparsed")
    try:
        return known.parse(case, parts.answer, parts.trace)
    except Exception:  # One odd reply must not keep a batch of paid ones out of the store.
        logging.getLogger(__name__).exception("The %s parser failed on a reply.", probe)
        return Parsed("unparsed")
