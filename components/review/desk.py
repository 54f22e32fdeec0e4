"""A person labels one trace after another, and sees no answer, model or other label."""

from collections.abc import Mapping
from itertools import takewhile

import streamlit as st

from components import state, text, trace_filters
from components.review import reviewer
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.behaviours import BEHAVIOURS, Behaviour
from evenhand.store.browse import Filters
from evenhand.traces import judge_prompts, markup, material, review
from evenhand.traces.reading import TRACE_NOTES

_ORDERS = {"weighted": "Rare and disputed first", "random": "Random, for a fair kappa"}
_ANSWERS = {True: "Yes", False: "No"}


def show(audit: Audit) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        person = reviewer.pick(audit)
        order = state.select("Order", "order", _ORDERS, default="weighted", width=240)
        asked = _asked(audit)
    if review.came_with_file(audit.id, person):
        text.notice(review.NAME_TAKEN)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        text.caption(f"{_progress(audit, person, list(asked))} Each click is saved.")
        text.stereotype_note()
    reviewer.offer_merge(audit)
    if within := trace_filters.from_url(audit):
        _selection(within)

    if (key := f"review-passed-{[audit.id, person, *asked]}") not in st.session_state:
        done = review.recent(audit.id, person, list(asked))
        st.session_state[key] = list(takewhile(lambda one: one != state.get("trial"), done))
    passed: list[str] = st.session_state[key]
    shown = material.read(audit.id, [state.get("trial")]).get(trial := state.get("trial"))
    if not (shown and shown.trace):
        waiting = review.queue(
            audit.id,
            person,
            within,
            list(asked),
            weighted=order == "weighted",
            most=len(passed) + 1,
        )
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
        _buttons(audit.id, trial, person, passed, [name for name in asked if name not in marks])
        _questions(audit.id, trial, person, asked, marks)


def _asked(audit: Audit) -> dict[str, Behaviour]:
    """Return the behaviours to ask about. One of the user's own can be checked alone."""
    behaviours = audit.behaviours
    if not audit.own_behaviours:
        return behaviours
    own = {name: f"Only {behaviours[name].title}" for name in audit.own_behaviours}
    options = {"placeholder": "Every behaviour", "resets": ["trial"], "width": 280}
    only = state.select("Ask about", "ask", own, **options)  # type: ignore[arg-type]
    return {only: behaviours[only]} if only else behaviours


def _progress(audit: Audit, person: str, asked: list[str]) -> str:
    done = review.finished(audit.id, person, asked)
    earlier = review.finished(audit.id, person) if len(asked) > len(BEHAVIOURS) else done
    said = f"You have labelled {wording.counted(earlier, 'trace')}."
    if earlier > done:
        said += f" Your own behaviours are still open on {earlier - done:,}, which come first."
    return said


def _selection(within: Filters) -> None:
    said = "The queue holds only the traces that you selected, so kappa will speak only of those."
    if within.labels:
        said += " They were selected by their labels, so this is not blind."
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        text.notice(said)
        st.button("Use the whole audit", on_click=trace_filters.clear)


def _material(shown: material.Material, trial: str) -> None:
    with st.container(border=True, height=620, key=f"material-{trial}"):
        text.heading("Question")
        text.plain(judge_prompts.describe(shown.task))
        text.heading("Reasoning", TRACE_NOTES["summary"] if shown.is_summary else "")
        st.html(markup.highlighted(shown.trace))


def _questions(
    audit_id: str,
    trial: str,
    person: str,
    asked: Mapping[str, Behaviour],
    marks: Mapping[str, float],
) -> None:
    def keep(name: str, key: str) -> None:
        with text.errors():
            review.save(audit_id, trial, person, {name: st.session_state[key]})

    for name, behaviour in asked.items():
        key, title = f"review-{name}-{trial}", text.label(behaviour.title)
        st.session_state[key] = bool(marks[name]) if name in marks else None
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            with st.container(gap=None):
                st.markdown(f"**{title}**", help=text.label(behaviour.exception) or None)
                text.caption(behaviour.definition)
            st.segmented_control(
                title,
                list(_ANSWERS),
                format_func=_ANSWERS.__getitem__,
                key=key,
                on_change=keep,
                args=(name, key),
                label_visibility="collapsed",
            )


def _buttons(
    audit_id: str, trial: str, person: str, passed: list[str], unanswered: list[str]
) -> None:
    def skip() -> None:
        if trial not in passed:
            passed.append(trial)
        state.put(trial=None)

    def finish() -> None:
        with text.errors():
            review.finish(audit_id, trial, person, unanswered)
            skip()

    # A key for each trace, so that a double click cannot label one that nobody has read.
    with st.container(horizontal=True, horizontal_alignment="right"):
        _back(passed)
        st.button("Skip", key=f"skip-{trial}", on_click=skip)
        words = "No to the rest, and next" if unanswered else "Next"
        st.button(words, key=f"next-{trial}", type="primary", on_click=finish)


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
