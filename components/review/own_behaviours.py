"""Defining a behaviour, and having a judge or the taught labeller find it."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from components import follow_up, state, text
from components import judge as judge_panel
from components.review import teaching
from evenhand.behaviours import drivers_view, study
from evenhand.core import url_lists, wording
from evenhand.core.audit import Audit
from evenhand.core.behaviours import is_person
from evenhand.core.own_behaviours import OwnBehaviour
from evenhand.runs import control, follow_ups, own_steps
from evenhand.store.browse import NOT
from evenhand.traces import markup, own, own_evidence
from evenhand.traces.local.teaching import sentence as lesson_sentence

_NEW = "+"
_WAYS = {"judge": "Ask a judge", "hand": "Teach it yourself"}
_FIELDS: dict[str, tuple[Callable[..., Any], str, str]] = {
    "name": (st.text_input, "Name", "Appeal to authority"),
    "definition": (st.text_area, "Definition", "Settles the question by what experts would say."),
    "examples": (st.text_area, "Examples, one a line", "A doctor would say it is the older one."),
    "exception": (st.text_input, "What does not count", "Optional"),
}


def show(audit: Audit) -> None:
    titles = {key: text.label(audit.behaviours[key].title) for key in audit.own_behaviours}
    chosen = _NEW
    if titles:
        choices = titles | {_NEW: ":material/add: New"}
        chosen = state.switch("Behaviour", "behaviour", choices, default=next(iter(titles)))
    current = audit.own_behaviours.get(chosen)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        is_edited = _definition(audit, current)
    with right:
        if current is None:
            text.lead("Look for something that the six behaviours miss.")
            text.plain(
                "Define it, with a few example sentences. Then have a judge find it, or teach the "
                "offline labeller by confirming and rejecting what it finds. The label works in "
                "filters, agreement, drivers and exports, as the six do."
            )
        else:
            with text.errors():
                _finding(audit, current.key, is_edited=is_edited)


def _finding(audit: Audit, key: str, *, is_edited: bool) -> None:
    """Offer the two ways to find a behaviour, and show what was found."""
    lesson = audit.details.lessons.get(key)
    usual = "hand" if lesson and is_person(lesson.teacher) else "judge"
    by_judge = state.switch("Who finds it", "way", _WAYS, default=usual) == "judge"
    if by_judge:
        with text.errors():
            _labelling(audit, key, can_start=not is_edited)
    if is_edited:
        text.notice("Save the definition to try it. The labels so far are the old wording's.")
        return
    _evidence(audit, key, with_quotes=by_judge)
    if not by_judge:
        teaching.by_hand(audit, key)


def _definition(audit: Audit, current: OwnBehaviour | None) -> bool:
    """Show the definition's fields, and return whether they hold a change that is not saved."""
    given = dict.fromkeys(_FIELDS, "")
    if current:
        given = current.model_dump() | {"examples": "\n".join(current.examples)}
    key = f"define-{audit.id}-{current and (current.key, current.version)}"
    fields = {}
    with st.container(border=True):
        for name, (widget, label, placeholder) in _FIELDS.items():
            look = {"placeholder": placeholder, "disabled": name == "name" and bool(current)}
            fields[name] = widget(label, given[name], key=f"{key}-{name}", **look)
        is_edited = any(fields[name].split() != given[name].split() for name in fields)
        with text.errors():
            if st.button("Save the definition", key=f"{key}-save"):
                behaviour = own.parse(fields)
                own.define(audit, [behaviour], replace=bool(current))
                state.put(behaviour=behaviour.key)
                st.rerun()
        if current and is_edited:
            text.caption(
                "After a change, the judge is asked afresh. People's labels stay, and the judge's "
                "earlier ones come back if you restore the wording."
            )
    if current:
        with st.popover("Remove", icon=":material/delete:", type="tertiary"), text.errors():
            text.plain("This deletes the definition and every label of it, people's too.")
            if st.button("Remove it", key=f"remove-{current.key}"):
                own.remove(audit, current.key)
                state.put(behaviour=None)
                st.rerun()
    return is_edited


def _labelling(audit: Audit, key: str, *, can_start: bool) -> None:
    if control.is_running(audit.id):
        follow_up.follow(audit)
        return
    spec, budget = judge_panel.form(audit, [key], f"own-{audit.id}", can_sample=False)
    if not can_start:
        return
    if spec is None:
        text.caption("Choose a judge to try the definition. You see the cost before any call.")
        return
    steps, counts = own_steps.remaining(audit, spec), follow_ups.work(audit, spec).counts()
    if not steps:
        traces = wording.counted(counts.total, "trace")
        text.notice(f"{spec.name} has labelled all {traces}.", "success")
    else:
        text.notice(follow_ups.problems(audit, spec), "warning")
    for step in steps:
        with st.container(horizontal=True, vertical_alignment="center"):
            clicked = st.button(step.title, type="primary" if step is steps[0] else "secondary")
            text.plain(follow_ups.work(audit, step.spec).bill().sentence)
        if clicked:
            follow_ups.start(audit, step.spec, budget)
            st.rerun()
    if steps and counts.done > own.TRIAL_TRACES:
        words = "Or teach the offline labeller from these, at no cost"
        st.button(words, on_click=teaching.start, args=(audit, spec.name, [key]))
    teaching.wait(audit)


def _evidence(audit: Audit, key: str, *, with_quotes: bool) -> None:
    studied = study.for_audit(audit)
    if not (labeller := studied.own.get(key)):
        return
    found = own_evidence.gather(audit, key, labeller)
    text.lead(found.sentence)
    if key in audit.details.lessons:
        text.caption(lesson_sentence(audit, key))
    if "biased" in studied.outcomes and found.labelled > own.TRIAL_TRACES:
        text.plain(drivers_view.own_findings(studied, studied.drivers()).get(key, ""))
    scope = {"audit": audit.id, "by": url_lists.joined([f"{key}:{labeller}"])}
    with st.container(horizontal=True, gap="xsmall"):
        state.link("traces", "Read those with it", "subject", **scope, label=key)
        if found.labelled > found.present:
            state.link("traces", "Those without", "subject", **scope, label=NOT + key)
        state.link("review", "Check it yourself", "rate_review", audit=audit.id, ask=key)
        state.link("behaviours", "Behaviours", "psychology", audit=audit.id)
    for quote in found.quotes if with_quotes else ():
        _quote(quote, scope)


def _quote(quote: own_evidence.Quote, scope: dict[str, str]) -> None:
    row = quote.row
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            text.caption(f"{row.question} · {row.answer}")
            state.link("traces", "Open", **scope, label=quote.label, trial=row.shown.trial.id)
        if quote.span:
            st.html(markup.excerpt(row.shown.trace, quote.span, row.evidence.behaviours))
        else:
            text.plain(quote.words)
