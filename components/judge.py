"""Start a judge model on an audit, and measure it against human labels."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from components import key_field, progress, state, text
from evenhand.core import sharing, wording
from evenhand.core.audit import Audit
from evenhand.core.spec import JudgeSpec
from evenhand.loaders.load import load
from evenhand.models import prices, reasoning
from evenhand.runs import control, judge_setup
from evenhand.traces import judge, judge_prompts, labels, reliability
from evenhand.traces.judge_tasks import TASKS


def panel(audit: Audit, tasks: Sequence[str] = ("behaviours",)) -> None:
    """Choose a judge, see its cost, and start or resume it on some of `tasks`."""
    if sharing.read_only():
        text.notice("This dashboard is read-only, so it cannot ask a judge.")
        return
    if control.is_running(audit.id):
        follow(audit)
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
    last = judge.current_spec(audit)
    offered = judge_setup.suggestions(audit)
    left, *middle, right = st.columns([2, 1, 1] if can_sample else [2, 1])
    model = left.selectbox(
        "Judge model",
        offered,
        index=offered.index(last.name) if last else None,
        placeholder="Choose one, or type provider/model",
        accept_new_options=True,
        key=f"{key}-model",
    )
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
    budget = right.number_input(
        "Budget in US dollars",
        min_value=0.0,
        value=judge.budget(audit),
        step=1.0,
        placeholder="None",
        help="The most that this judge may spend on this audit, earlier runs included.",
        key=f"{key}-budget",
    )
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
    settings |= _settings(audit, model.strip(), f"{key}-{model}")
    if budget is not None or audit.budget_usd is not None:
        settings |= _price(judge_setup.resolve(audit, model.strip(), settings), f"{key}-{model}")
    settings["template"] = _template(judge_setup.last_template(audit, model.strip(), tasks), key)
    return judge_setup.resolve(audit, model.strip(), settings), budget


def _price(spec: JudgeSpec, key: str) -> dict[str, Any]:
    """Ask for the price that a budget needs, unless it is listed or the server reports costs."""
    unpriced = spec.model_copy(update={"price": None})
    if prices.price(unpriced) or prices.is_billed(unpriced):
        return {}
    typed = {
        side: column.number_input(
            f"Price of {side}",
            min_value=0.0,
            value=float(getattr(spec.price, side)) if spec.price else None,
            format="%g",
            help="US dollars for a million tokens, or 0 if it is free.",
            key=f"{key}-price-{side}",
        )
        for side, column in zip(("input", "output"), st.columns(2), strict=True)
    }
    return {} if None in typed.values() else {"price": typed}


def _template(last: str | None, key: str) -> str | None:
    """Ask for a prompt to use in place of Evenhand's, and return it if there is one."""
    with state.expander("Use a prompt of your own", "template", key=key, type="compact"):
        typed = st.text_area("Template", last or "", height=160, key=f"{key}-template")
        names = ", ".join(f"{{{name}}}" for name in judge_prompts.PLACEHOLDERS[1:])
        text.caption(
            f"It needs {{trace}}, and may hold {names}. After a change, the judge is asked afresh."
        )
    return typed if typed.strip() else None


def _settings(audit: Audit, model: str, key: str) -> dict[str, Any]:
    """Ask for the reasoning mode, URL and key, and return the settings."""
    settings: dict[str, Any] = {}
    left, right = st.columns(2)
    if (addresses := judge_setup.addresses(audit, model)) is not None:
        typed = left.text_input("Server address", " ".join(addresses), key=f"{key}-address")
        settings["api_base"] = typed.split()
    known = judge_setup.resolve(audit, model, settings)
    modes = reasoning.offered(known)
    settings["reasoning"] = right.selectbox(
        "The judge's reasoning",
        modes,
        index=modes.index(known.reasoning[0]),
        format_func=lambda mode: wording.capital(wording.MODES[mode]),
        help="Less is cheaper. After a change, the judge is asked afresh about every trace.",
        key=f"{key}-reasoning",
    )
    with left:
        key_field.show(known, key)
    return settings


def _start(audit: Audit, spec: JudgeSpec, budget: float | None) -> None:
    control.recover(audit)
    counts = judge.counts(audit, spec)
    if not counts.total:
        text.notice("No reply in this audit shows its reasoning, so there is nothing to judge.")
        return
    given = f"{spec.name} has given {counts.done:,} of {wording.counted(counts.total, 'verdict')}."
    if counts.done == counts.total:
        text.notice([given, labels.quote_check(audit, spec.name)], "success")
        return
    begun = counts.done or counts.failed
    text.notice(judge_setup.problems(audit, spec), "warning")
    with st.container(horizontal=True, vertical_alignment="center"):
        action = "Resume the judge" if begun else "Start the judge"
        clicked = st.button(action, type="primary", key=f"judge-start-{spec.tasks[0]}")
        cost = judge.estimate(audit, spec).sentence
        text.plain(f"{given} {cost}" if begun else cost)
    if clicked:
        judge_setup.start(audit, spec, budget)
        st.rerun()


def _measure(audit: Audit, spec: JudgeSpec, budget: float | None) -> None:
    study = reliability.stored_study()
    if study and study.id == audit.id:
        return
    if study and control.is_running(study.id):
        text.caption("Measuring on the traces that BiasTrace's authors labelled.")
        follow(study)
        return
    if study and (measured := judge_setup.measured(study, spec)):
        text.notice([measured.sentence, measured.warning])
        state.link("review", "See it label by label", "table", audit=study.id, tab="agreement")
    if study:
        text.notice(judge_setup.problems(study, judge_setup.for_measuring(spec)), "warning")
        cost = judge.estimate(study, judge_setup.for_measuring(spec))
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
            judge_setup.measure(study or load([reliability.STUDY]).audit, spec, budget)
        st.rerun()


@st.fragment(run_every=1)
def follow(audit: Audit) -> None:
    if not progress.show(audit):
        st.rerun()
