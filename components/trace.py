"""One trial on screen: its prompt, its reasoning with the evidence marked, and its answer."""

import html
import json

import streamlit as st

from components import text
from evenhand.core import wording
from evenhand.core.behaviours import BEHAVIOURS
from evenhand.traces import markup, reading
from evenhand.traces.reading import Evidence, Reading

_LONGEST = 200_000
"""Characters of one text on screen. A browser would hang on a runaway reply."""


def prompt(shown: Reading) -> None:
    stands_in = shown.prompt and not shown.call.prompt
    heading = "Question (the file holds no prompt)" if stands_in else "Prompt"
    _part(heading, shown.prompt or "The file holds no prompt.")


def reply(audit_id: str, shown: Reading, title: str, labeller: str = "") -> None:
    """Show the reasoning and the answer, highlighted if a labeller is given."""
    marked = bool(labeller and shown.trace)
    found = reading.evidence(audit_id, shown, labeller) if marked else Evidence()
    with st.container(border=True):
        _title(shown, title)
        text.notice(shown.flags, "warning")
        if marked:
            _labels(found)
        if shown.trace_note:
            text.caption(shown.trace_note)
        if shown.trace:
            _part("Reasoning", shown.trace, found)
        _part("Error" if shown.call.reply.error else "Answer", shown.answer or "(none)")


def details(shown: Reading) -> None:
    """Show the call's settings, usage and raw reply."""
    call, answer = shown.call, shown.call.reply
    facts = {
        "Trial": shown.trial.id,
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
    if answer.content != shown.answer:
        _part("The reply as it came", answer.content)


def _title(shown: Reading, title: str) -> None:
    parsed = shown.trial.parsed
    tone = "warning" if parsed.status != "ok" else "error" if parsed.outcome == "biased" else "info"
    st.html(
        f'<div class="eh-title"><span class="eh-text eh-heading">{html.escape(title)}</span>'
        f'<span class="eh-badge eh-{tone}">{html.escape(shown.outcome)}</span></div>'
    )


def _labels(found: Evidence) -> None:
    if not found.present:
        text.caption("No behaviour found." if found.labelled else "Not labelled by this labeller.")
        return
    st.html(markup.legend(found.present))
    if found.unverified:
        titles = wording.listed([BEHAVIOURS[name].title for name in found.unverified], 6)
        text.caption(f"Unconfirmed, as the judge's quote is not in the trace: {titles}.")
    elif not found.spans:
        text.caption("This labeller gives no evidence to highlight.")


def _part(heading: str, words: str, found: Evidence | None = None) -> None:
    body = markup.highlighted(words[:_LONGEST], found.spans if found else ())
    st.html(f'<div class="eh-part-name">{heading}</div><div class="eh-part">{body}</div>')
    if len(words) > _LONGEST:
        text.caption(f"{len(words) - _LONGEST:,} more characters are in the audit's export.")
