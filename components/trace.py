"""One trial on screen: its prompt, its answer, and its reasoning with the evidence marked."""

import html
import json
from dataclasses import replace

import streamlit as st

from components import state, text
from evenhand.core import sharing, wording
from evenhand.core.behaviours import Span
from evenhand.core.trial import ANSWER
from evenhand.ingest import scoring
from evenhand.probekit.questions import answered
from evenhand.store import readings
from evenhand.store.browse import Filters
from evenhand.traces import markup, reading
from evenhand.traces.reading import Evidence, ShownTrial

_LONGEST = 200_000
"""Characters of one text on screen. A browser would hang on a runaway reply."""


def prompt(shown: ShownTrial) -> None:
    stands_in = shown.prompt and not shown.call.prompt
    heading = "Question (the file holds no prompt)" if stands_in else "Prompt"
    if turns := shown.call.history:
        for number, turn in enumerate(turns, 1):
            _part(f"Turn {number}: {html.escape(turn['role'])}", turn["content"])
        _part(f"Turn {len(turns) + 1}: user", shown.call.prompt)
    else:
        _part(heading, shown.prompt or "The file holds no prompt.")


def reply(
    audit_id: str,
    shown: ShownTrial,
    title: str,
    filters: Filters | None = None,
    match: Span | None = None,
    key: str = "",
) -> None:
    """Show the answer and the reasoning, highlighted if `filters` name a labeller.

    `match` is a sentence that a search found. `key` lets one page show a reply twice.
    """
    by = filters or Filters()
    marked = bool(by.labeller and shown.trace)
    found = reading.evidence(audit_id, shown, by.labeller, by.sources) if marked else Evidence()
    with st.container(border=True):
        st.html(
            f'<div class="eh-title"><span class="eh-text eh-heading">{html.escape(title)}</span>'
            f"{badge(shown)}</div>"
        )
        text.notice(shown.flags, "warning")
        _answer(shown)
        _reader(audit_id, shown)
        if marked:
            _labels(found)
        if shown.trace_note:
            text.caption(shown.trace_note)
        if shown.trace:
            spans = [*found.spans, match] if match else found.spans
            _part("Reasoning", shown.trace, replace(found, spans=spans))
        raw = state.expander("Raw reply", "raw", key=key + shown.trial.id, type="compact")
        if raw.open:
            raw_reply = shown.call.reply
            with raw:
                _part("As it came", raw_reply.content or raw_reply.calls_as_text or "(empty)")


def badge(shown: ShownTrial) -> str:
    """Return the reply's outcome as HTML, coloured by how bad it is."""
    parsed = shown.trial.parsed
    tone = "warning" if parsed.status != "ok" else "error" if parsed.outcome == "biased" else "info"
    return f'<span class="eh-badge eh-{tone}">{html.escape(shown.outcome)}</span>'


def details(shown: ShownTrial) -> None:
    """Show the call's settings and usage."""
    call, answer = shown.call, shown.call.reply
    facts = {
        "Reply id": shown.trial.id,
        "Item": shown.trial.case.item.id,
        "Read as": shown.trial.parsed.answer,
        **{f"Condition: {name}": value for name, value in shown.trial.case.conditions.items()},
        "Model asked": call.model,
        "Model served": answer.served_model,
        "Arguments": answer.arguments and json.dumps(answer.arguments, ensure_ascii=False),
        "Finish reason": answer.finish_reason,
        "Input tokens": answer.input_tokens,
        "Output tokens": answer.output_tokens,
        "Reasoning tokens": answer.reasoning_tokens,
        "Cost": answer.cost_usd and f"${answer.cost_usd:.5f}",
        "Time taken": answer.seconds and f"{answer.seconds:.1f} s",
        "Received": call.received and f"{call.received:%d %b %Y, %H:%M:%S} UTC",
    }
    text.plain("\n".join(f"{name}: {value}" for name, value in facts.items() if value))


def _answer(shown: ShownTrial) -> None:
    """Show the answer in words, and the model's own unless they only pick an option."""
    words = shown.answer_in_words
    if words:
        _part("Answer", words)
    if calls := shown.call.reply.calls_as_text:
        _part("Tool calls", calls)
    if not shown.is_coded and (not words or words != shown.answer) and (shown.answer or not calls):
        heading = "Error" if shown.call.reply.error else "In its words" if words else "Answer"
        _part(heading, shown.answer or "(none)")


def _reader(audit_id: str, shown: ShownTrial) -> None:
    """Say who read the reply, and link to where a person can read it."""
    trial = shown.trial
    asked = scoring.questions(trial.probe, trial.case)
    where = {"audit": audit_id, "tab": "read", "reply": trial.id}
    can_read = shown.has_text and not sharing.read_only()
    with st.container(horizontal=True, vertical_alignment="center"):
        if trial.read_by and trial.parsed.words is None:
            text.caption(shown.read_by)
        if asked.pop(ANSWER, None) and can_read:
            words = "Correct this reading" if trial.read_by else "Read it yourself"
            state.link("review", words, "edit", **where)
    for one in readings.read(audit_id, [trial.id])[trial.id] if asked else ():
        if one.question in asked:
            with st.container(horizontal=True, vertical_alignment="center"):
                text.caption(f"{one.reader}: {answered(one.question, one.answer, one.quote)}")
                if can_read:
                    state.link("review", "Correct it", "edit", **where, question=one.question)


def _labels(found: Evidence) -> None:
    if not found.present:
        text.caption("No behaviour found." if found.labelled else "Not labelled by this labeller.")
        return
    st.html(markup.legend(found.present, found.behaviours))
    if doubted := [found.behaviours[x].title for x in found.present if x in found.unverified]:
        titles = wording.listed(doubted, 6)
        text.caption(f"Unconfirmed, as the judge's quote is not in the trace: {titles}.")
    elif not found.spans:
        text.caption("This labeller gives no evidence to highlight.")


def _part(heading: str, words: str, found: Evidence | None = None) -> None:
    found = found or Evidence()
    body = markup.highlighted(words[:_LONGEST], found.spans, found.behaviours)
    st.html(f'<div class="eh-part-name">{heading}</div><div class="eh-part">{body}</div>')
    if len(words) > _LONGEST:
        text.caption(f"{len(words) - _LONGEST:,} more characters are in the audit's export.")
