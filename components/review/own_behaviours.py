"""Defining a behaviour, trying it with a judge on a few traces, and labelling the rest."""

import streamlit as st

from components import judge as judge_panel
from components import state, text
from evenhand.behaviours import drivers_view, study
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.own_behaviours import OwnBehaviour
from evenhand.core.spec import JudgeSpec
from evenhand.runs import control, judge_setup
from evenhand.store.browse import NOT
from evenhand.traces import judge, markup, own, own_evidence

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
        if not current and behaviour.key in audit.own_behaviours:
            text.notice(f"This audit already has “{behaviour.name}”. Choose it above.", "error")
            return
        own.define(audit, [behaviour])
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
        judge_panel.follow(audit)
        return
    spec, budget = judge_panel.form(audit, [key], f"own-{audit.id}", can_sample=False)
    if spec is None:
        text.caption("Choose a judge to try the definition. You see the cost before any call.")
        return
    control.recover(audit)
    sample = spec.model_copy(update={"traces": own.TRIAL_TRACES})
    tried, whole = judge.counts(audit, sample), judge.counts(audit, spec)
    if whole.done == whole.total:
        text.notice(
            f"{spec.name} has labelled all {wording.counted(whole.total, 'trace')}.", "success"
        )
        return
    if whole.done or whole.failed:
        text.notice(judge_setup.problems(audit, spec), "warning")
    is_tried = tried.done == tried.total
    if not is_tried and whole.total > tried.total:
        _start(audit, sample, budget, f"Try it on {tried.total} traces", is_next=True)
    rest = f"the other {whole.total - whole.done:,}" if whole.done else f"all {whole.total:,}"
    _start(audit, spec, budget, f"Label {rest}", is_next=is_tried or whole.total == tried.total)


def _start(
    audit: Audit, spec: JudgeSpec, budget: float | None, words: str, *, is_next: bool
) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        kind = "primary" if is_next else "secondary"
        clicked = st.button(words, type=kind, key=f"own-start-{spec.traces}")  # type: ignore[arg-type]
        text.plain(judge.estimate(audit, spec).sentence)
    if clicked:
        judge_setup.start(audit, spec, budget)
        st.rerun()


def _evidence(audit: Audit, key: str) -> None:
    last = judge.current_spec(audit)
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
