"""Teaching the offline labeller: from a judge's or a person's labels, or one answer at a time."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from components import jobs, state, text
from components.review import reviewer
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.behaviours import TAUGHT
from evenhand.traces import labels, markup, review, suggestions
from evenhand.traces.local import teaching
from evenhand.traces.suggestions import Suggestion

_SUGGESTED = 5


def start(audit: Audit, teacher: str, only: Sequence[str] = ()) -> None:
    jobs.start(f"teach-{audit.id}", partial(teaching.teach, audit, teacher, only))


def wait(audit: Audit) -> None:
    """Show the progress of any teaching, and rerun the page when it ends."""
    jobs.rejoin(f"teach-{audit.id}")
    with text.errors():
        if jobs.finish(f"teach-{audit.id}"):
            st.rerun()


def show(audit: Audit) -> None:
    """Offer to learn from a judge or a person, and show what was learned."""
    text.plain(
        "The offline labeller can learn from a judge's or a person's labels on about 150 traces, "
        "and label the rest at no cost. It is used only where it beats the local labeller."
    )
    teachers = {name: labels.title(name) for name in teaching.teachers(audit)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if teachers:
            teacher = state.select(
                "Learn from", "teacher", teachers, default=next(iter(teachers)), width=320
            )
            st.button("Teach", type="primary", on_click=start, args=(audit, teacher))
        else:
            state.link("review", "Ask a judge first", "gavel", audit=audit.id, tab="judge")
            state.link("review", "Or label some yourself", "rate_review", audit=audit.id)
    wait(audit)
    for label, lesson in audit.details.lessons.items():
        title = f"{audit.behaviours[label].title}, from {labels.named(lesson.teacher)}"
        with st.container(gap=None):
            text.heading(title, teaching.sentence(audit, label))
    if audit.details.lessons:
        state.link("traces", "Read its labels", "subject", audit=audit.id, labeller=TAUGHT)


def by_hand(audit: Audit, label: str) -> None:
    """Ask about a few likely traces, and offer to learn from the answers so far."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        person = reviewer.pick(audit)
        words = "Teach again" if label in audit.details.lessons else "Teach, and label every trace"
        st.button(words, type="primary", on_click=start, args=(audit, person, [label]))
    wait(audit)
    answered = wording.counted(review.finished(audit.id, person, [label]), "trace")
    text.caption(f"Does each of these show it? You have answered {answered}. Each click is saved.")
    with st.spinner("Searching the traces"):
        found = suggestions.for_behaviour(audit, label, person, _SUGGESTED)
    for suggestion in found:
        _ask(audit, person, suggestion)
    if not found:
        text.notice("No other trace has a sentence like the examples. Add one in other words.")


def _ask(audit: Audit, person: str, suggestion: Suggestion) -> None:
    trial, trace, span = suggestion

    def save(is_present: bool) -> None:
        with text.errors():
            review.confirm(audit.id, trial, person, span, is_present=is_present)

    with st.container(border=True, horizontal=True, wrap=False, vertical_alignment="center"):
        st.html(markup.excerpt(trace, span, audit.behaviours))
        for words, answer in (("Yes", True), ("No", False)):
            st.button(words, key=f"{words}-{span.label}-{trial}", on_click=save, args=(answer,))
