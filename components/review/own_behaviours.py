"""Defining a behaviour, trying it with a judge on a few traces, and labelling the rest."""

import streamlit as st

from components import follow_up, state, text
from components import judge as judge_panel
from evenhand.behaviours import drivers_view, study
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.own_behaviours import OwnBehaviour
from evenhand.runs import control, follow_ups, own_steps
from evenhand.store.browse import NOT
from evenhand.traces import markup, own, own_evidence

_NEW = "+"


def show(audit: Audit) -> None:
    titles = {key: text.label(audit.behaviours[key].title) for key in audit.own_behaviours}
    chosen = _NEW
    if titles:
        choices = titles | {_NEW: ":material/add: New"}
        chosen = state.switch("Behaviour", "behaviour", choices, default=next(iter(titles)))
    current = audit.own_behaviours.get(chosen)
    left, right = st.columns([2, 3], gap="medium")
    with left, text.errors():
        _definition(audit, current)
    with right:
        if current is None:
            text.lead("Have a judge look for something that the six behaviours miss.")
            text.plain(
                f"Define it, try it on {own.TRIAL_TRACES} traces, read the evidence and correct "
                "the definition. Then label the rest under a budget. The label works in filters, "
                "agreement, drivers and exports, as the six do."
            )
            return
        with text.errors():
            _labelling(audit, current.key)
        _evidence(audit, current.key)


def _definition(audit: Audit, current: OwnBehaviour | None) -> None:
    given = current.model_dump() if current else {}
    with st.form(f"define-{audit.id}-{current and (current.key, current.version)}"):
        fields = {
            "name": st.text_input(
                "Name",
                given.get("name", ""),
                placeholder="Appeal to authority",
                disabled=bool(current),
            ),
            "definition": st.text_area(
                "Definition",
                given.get("definition", ""),
                placeholder="Settles the question by what experts or officials would say.",
            ),
            "examples": st.text_area(
                "Examples, one a line",
                "\n".join(given.get("examples", ())),
                placeholder="A doctor would tell you that it is the older one.",
            ),
            "exception": st.text_input(
                "What does not count", given.get("exception", ""), placeholder="Optional"
            ),
        }
        if current and own.labellers(audit)[current.key]:
            text.caption(
                "After a change, the judge is asked afresh. People's labels stay, and the judge's "
                "earlier ones come back if you restore the wording."
            )
        saved = st.form_submit_button(
            "Save the definition", type="secondary" if current else "primary"
        )
    if saved:
        behaviour = own.parse(fields)
        own.define(audit, [behaviour], replace=bool(current))
        state.put(behaviour=behaviour.key)
        st.rerun()
    if current:
        with st.popover("Remove", icon=":material/delete:", type="tertiary"):
            text.plain("This deletes the definition and every label of it, people's too.")
            if st.button("Remove it", key=f"remove-{current.key}"):
                own.remove(audit, current.key)
                state.put(behaviour=None)
                st.rerun()


def _labelling(audit: Audit, key: str) -> None:
    if control.is_running(audit.id):
        follow_up.follow(audit)
        return
    spec, budget = judge_panel.form(audit, [key], f"own-{audit.id}", can_sample=False)
    if spec is None:
        text.caption("Choose a judge to try the definition. You see the cost before any call.")
        return
    steps, counts = own_steps.remaining(audit, spec), follow_ups.work(audit, spec).counts()
    if not steps:
        traces = wording.counted(counts.total, "trace")
        text.notice(f"{spec.name} has labelled all {traces}.", "success")
    elif counts.done or counts.failed:
        text.notice(follow_ups.problems(audit, spec), "warning")
    for step in steps:
        with st.container(horizontal=True, vertical_alignment="center"):
            clicked = st.button(step.title, type="primary" if step is steps[0] else "secondary")
            text.plain(follow_ups.work(audit, step.spec).bill().sentence)
        if clicked:
            follow_ups.start(audit, step.spec, budget)
            st.rerun()


def _evidence(audit: Audit, key: str) -> None:
    last = follow_ups.current(audit, "judge")
    labeller = own.sources(audit, last.name if last else "").get(key)
    if not labeller:
        return
    found = own_evidence.gather(audit, key, labeller)
    text.lead(found.sentence)
    studied = study.for_audit(audit, labeller=labeller)
    if "biased" in studied.outcomes and found.labelled > own.TRIAL_TRACES:
        text.plain(drivers_view.own_findings(studied, studied.drivers()).get(key, ""))
    scope = {"audit": audit.id, "labeller": labeller}
    with st.container(horizontal=True, gap="xsmall"):
        state.link("traces", "Read those with it", "subject", **scope, label=key)
        if found.labelled > found.present:
            state.link("traces", "Those without", "subject", **scope, label=NOT + key)
        state.link("review", "Check it yourself", "rate_review", audit=audit.id, ask=key)
        state.link("behaviours", "Behaviours", "psychology", **scope)
    for quote in found.quotes:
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
