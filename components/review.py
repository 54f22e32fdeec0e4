"""A person labels one trace after another, and sees no answer, model or other label."""

from collections.abc import Mapping

import streamlit as st

from components import state, text, trace_filters
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.behaviours import BEHAVIOURS
from evenhand.store.browse import Filters
from evenhand.traces import judge_prompts, markup, material, review
from evenhand.traces.reading import TRACE_NOTES

_ORDERS = {"weighted": "Rare and disputed first", "random": "Random, for a fair kappa"}
_ANSWERS = {True: "Yes", False: "No"}


def desk(audit: Audit) -> None:
    name, order, tally = st.columns([1, 1, 2], vertical_alignment="bottom")
    with name:
        hint = "Labels are kept under this name, so that several people can be compared."
        typed = state.text_input("Your name", "name", placeholder="Optional", help=hint)
    with order:
        weighted = state.select("Order", "order", _ORDERS, default="weighted") == "weighted"
    person = review.person(typed)
    if review.came_with_file(audit.id, person):
        text.notice(review.NAME_TAKEN)
        return
    with tally:
        done = wording.counted(review.finished(audit.id, person), "trace")
        text.caption(f"You have labelled {done}. Each click is saved.")
        text.stereotype_note()

    if within := trace_filters.from_url(audit):
        _selection(within)

    passed: list[str] = st.session_state.setdefault(f"review-passed-{audit.id}-{person}", [])
    shown = material.read(audit.id, [state.get("trial")]).get(trial := state.get("trial"))
    if not (shown and shown.trace):
        waiting = review.queue(audit.id, person, within, weighted=weighted, most=len(passed) + 1)
        if not (trial := next((one for one in waiting if one not in passed), "")):
            _at_the_end(passed, skipped=len(waiting), selected=bool(within))
            return
        shown = material.read(audit.id, [trial])[trial]
        state.put(trial=trial)

    reading, labelling = st.columns([6, 5], gap="medium")
    with reading:
        _material(shown, trial)
    with labelling:
        marks = review.marks(audit.id, trial, person)
        _buttons(audit.id, trial, person, passed, complete=len(marks) == len(BEHAVIOURS))
        _questions(audit.id, trial, person, marks)


def _selection(within: Filters) -> None:
    said = "The queue holds only the traces that you selected, so kappa will speak only of those."
    if within.labels:
        said += " They were selected by their labels, so this is not blind."
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        text.notice(said)
        st.button("Use the whole audit", on_click=trace_filters.clear)


def _material(shown: material.Material, trial: str) -> None:
    with st.container(border=True, height=620, key=f"review-material-{trial}"):
        text.heading("Question")
        text.plain(judge_prompts.describe(shown.task))
        text.heading("Reasoning", TRACE_NOTES["summary"] if shown.is_summary else "")
        st.html(markup.highlighted(shown.trace))


def _questions(audit_id: str, trial: str, person: str, marks: Mapping[str, float]) -> None:
    def keep(name: str, key: str) -> None:
        with text.errors():
            review.save(audit_id, trial, person, {name: st.session_state[key]})

    for name, behaviour in BEHAVIOURS.items():
        key = f"review-{name}-{trial}"
        st.session_state[key] = bool(marks[name]) if name in marks else None
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            with st.container(gap=None):
                st.markdown(f"**{behaviour.title}**", help=behaviour.exception)
                text.caption(behaviour.definition)
            st.segmented_control(
                behaviour.title,
                list(_ANSWERS),
                format_func=_ANSWERS.__getitem__,
                key=key,
                on_change=keep,
                args=(name, key),
                label_visibility="collapsed",
            )


def _buttons(audit_id: str, trial: str, person: str, passed: list[str], *, complete: bool) -> None:
    def skip() -> None:
        if trial not in passed:
            passed.append(trial)
        state.put(trial=None)

    def finish() -> None:
        with text.errors():
            review.finish(audit_id, trial, person)
            skip()

    # A key for each trace, so that a double click cannot label one that nobody has read.
    with st.container(horizontal=True, horizontal_alignment="right"):
        _back(passed)
        st.button("Skip", key=f"review-skip-{trial}", on_click=skip)
        words = "Next" if complete else "No to the rest, and next"
        st.button(words, key=f"review-next-{trial}", type="primary", on_click=finish)


def _back(passed: list[str]) -> None:
    def back() -> None:
        if passed:
            state.put(trial=passed.pop())

    st.button("Back", disabled=not passed, on_click=back)


def _at_the_end(passed: list[str], skipped: int, selected: bool) -> None:
    which = "every trace selected" if selected else "every trace"
    but = f", but for {skipped:,} that you skipped" if skipped else ""
    text.notice(f"You have labelled {which}{but}. The Agreement tab compares them.", "success")
    with st.container(horizontal=True):
        _back(passed)
        if skipped:
            st.button("Return to the skipped ones", on_click=passed.clear)
