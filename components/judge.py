"""Start a judge model on an audit, and measure it against human labels."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from components import follow_up, state, text
from evenhand.core import sharing, wording
from evenhand.core.audit import Audit
from evenhand.core.spec import JudgeSpec
from evenhand.loaders.load import load
from evenhand.runs import control, follow_ups
from evenhand.traces import judge_prompts, labels, reliability
from evenhand.traces.judge_tasks import TASKS


def panel(audit: Audit, tasks: Sequence[str] = ("behaviours",)) -> None:
    """Choose a judge, see its cost, and start or resume it on some of `tasks`."""
    if sharing.read_only():
        text.notice("This dashboard is read-only, so it cannot ask a judge.")
        return
    if control.is_running(audit.id):
        follow_up.follow(audit)
        return
    with text.errors():
        spec, budget = form(audit, tasks, f"judge-{audit.id}-{tasks[0]}")
        if spec is None:
            return
        _start(audit, spec, budget)
        if "behaviours" in spec.tasks:
            _measure(audit, spec, budget)


def form(
    audit: Audit, tasks: Sequence[str], key: str, *, can_sample: bool = True
) -> tuple[JudgeSpec | None, float | None]:
    """Ask for a judge and a budget, and return them. There is no judge until one is chosen."""
    last = follow_ups.current(audit, "judge")
    left, *middle, right = st.columns([2, 1, 1] if can_sample else [2, 1])
    with left:
        model = follow_up.model_field(audit, "judge", key, last and last.name)
    most = None
    if can_sample:
        most = middle[0].number_input(
            "Most traces",
            min_value=1,
            value=last.traces if last and set(last.tasks) <= set(tasks) else None,
            step=50,
            placeholder="All",
            help="A fair sample, with a question's samples kept together. Raise it later to go on.",
            key=f"{key}-traces",
        )
    with right:
        budget = follow_up.budget_field(audit, "judge", key)
    if len(tasks) > 1:
        tasks = st.pills(
            "What to ask of each trace",
            tasks,
            default=tasks,
            selection_mode="multi",
            format_func=lambda task: TASKS[task].title,
            key=f"{key}-tasks",
        )
    if not model or not tasks:
        return None, None
    settings: dict[str, Any] = {"tasks": list(tasks), "traces": most}
    settings |= follow_up.settings(audit, JudgeSpec, model, key, budget)
    settings["template"] = _template(follow_ups.last_template(audit, model, list(tasks)), key)
    return follow_ups.resolve(audit, JudgeSpec, model, settings), budget


def _template(last: str | None, key: str) -> str | None:
    """Ask for a prompt to use in place of Evenhand's, and return it if there is one."""
    with state.expander("Use a prompt of your own", "template", key=key, type="compact"):
        typed = st.text_area("Template", last or "", height=160, key=f"{key}-template")
        names = ", ".join(f"{{{name}}}" for name in judge_prompts.PLACEHOLDERS[1:])
        text.caption(
            f"It needs {{trace}}, and may hold {names}. After a change, the judge is asked afresh."
        )
    return typed if typed.strip() else None


def _start(audit: Audit, spec: JudgeSpec, budget: float | None) -> None:
    control.recover(audit)
    work = follow_ups.work(audit, spec)
    counts = work.counts()
    if not counts.total:
        text.notice("No reply in this audit shows its reasoning, so there is nothing to judge.")
        return
    given = f"{spec.name} has given {counts.done:,} of {wording.counted(counts.total, 'verdict')}."
    if counts.done == counts.total:
        text.notice([given, labels.quote_check(audit, spec.name)], "success")
        return
    begun = counts.done or counts.failed
    text.notice(follow_ups.problems(audit, spec), "warning")
    with st.container(horizontal=True, vertical_alignment="center"):
        action = "Resume the judge" if begun else "Start the judge"
        clicked = st.button(action, type="primary", key=f"judge-start-{spec.tasks[0]}")
        cost = work.bill().sentence
        text.plain(f"{given} {cost}" if begun else cost)
    if clicked:
        follow_ups.start(audit, spec, budget)
        st.rerun()


def _measure(audit: Audit, spec: JudgeSpec, budget: float | None) -> None:
    study = reliability.stored_study()
    spec = spec.model_copy(update={"tasks": ["behaviours"], "traces": None})
    if study and study.id == audit.id:
        return
    if study and control.is_running(study.id):
        text.caption("Measuring on the traces that BiasTrace's authors labelled.")
        follow_up.follow(study)
        return
    if study and (measured := reliability.on_study(study, spec)):
        text.notice([measured.sentence, measured.warning])
        state.link("review", "See it label by label", "table", audit=study.id, tab="agreement")
    if study:
        text.notice(follow_ups.problems(study, spec), "warning")
        cost = follow_ups.work(study, spec).bill()
        if not cost.calls:
            return
    with st.container(horizontal=True, vertical_alignment="center"):
        clicked = st.button("Measure against people", key="judge-measure")
        text.caption(
            "Has the judge label the traces that BiasTrace's authors labelled. "
            + (cost.sentence if study else "They are downloaded first; there are under 100.")
            + ("" if budget is None else " The same budget holds there, counted apart.")
        )
    if clicked:
        with st.spinner("Getting the traces"):
            follow_ups.start(study or load([reliability.STUDY]).audit, spec, budget)
        st.rerun()
