"""A person reads one reply after another, with the name hidden, or corrects a reading."""

import streamlit as st

from components import state, text
from components.review import reviewer
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.trial import ANSWER, Reading
from evenhand.ingest import reader
from evenhand.ingest.reader_prompts import Query
from evenhand.store import readings
from evenhand.traces import labels
from evenhand.traces.agreement import on_questions

_QUEUES = {"open": "Replies that nobody has read", "model": "Replies that a model read"}


def desk(audit: Audit) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        person = reviewer.pick(audit)
        which = state.select("Read", "queue", _QUEUES, default="open", resets=["reply"], width=280)
    waiting = readings.queue(audit.id, person, read_by_model=which == "model")
    passed: list[tuple[str, str]] = st.session_state.setdefault(f"read-{audit.id}-{person}", [])
    place = state.get("reply"), state.get("question") or ANSWER
    if not (query := reader.queries(audit.id, [place[0]]).get(place)):
        place = next((one for one in waiting if one not in passed), ("", ""))
        query = reader.queries(audit.id, [place[0]]).get(place)
    with st.container(horizontal=True, vertical_alignment="center"):
        text.caption(
            f"{wording.counted(len(waiting), 'reply', 'replies')} to go. Each click is saved."
        )
        st.button(
            "Back", disabled=not passed, on_click=lambda: _open(*passed.pop()) if passed else None
        )
        if query:
            st.button("Skip", key=f"skip-{place}", on_click=_leave, args=(passed, place))
        elif waiting:
            st.button("Return to the skipped ones", on_click=passed.clear)
        state.link("results", "See the verdict", "monitoring", audit=audit.id)
    agreement(audit)
    if not query:
        text.notice("No reply is left to read here. Traces can send any reply back.", "success")
        return
    _open(*place)
    left, right = st.columns([6, 5], gap="medium")
    with left, st.container(border=True):
        text.heading("The reply", "It was cut off." if query.is_cut_off else "")
        text.plain(query.shown.text)
    with right:
        text.heading(query.question.text)
        stored = readings.read(audit.id, [place[0]])[place[0]]
        own = next((one for one in stored if one[:2] == (place[1], person)), None)
        if (given := _answer(query, person, own, str(place))) is not None:
            reader.save(audit.id, [(place[0], given)])
            _leave(passed, place)
            st.rerun()


def agreement(audit: Audit) -> None:
    """Say how far a model's answers to the audit's questions agree with a person's."""
    for pair in on_questions(audit):
        ((name, kappa),), (four,) = pair.kappas.items(), pair.counts.values()
        figure = f"kappa {wording.number(kappa.value)}, {wording.interval(kappa)}"
        text.caption(
            f"On “{pair.title(name)}”, {pair.a} agrees with {labels.named(pair.b)} on "
            f"{four.both + four.neither:,} of {wording.counted(kappa.n, 'reply', 'replies')}"
            + ("." if kappa.value is None else f" ({figure}).")
        )


def _answer(query: Query, person: str, own: Reading | None, key: str) -> Reading | None:
    """Show the possible answers, and return the one just given. `own` is marked."""
    if scale := query.question.scale:
        with (
            st.form(f"number-{key}", border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            earlier = float(own.answer) if own and own.answer else None
            bounds = (None if abs(end) == float("inf") else float(end) for end in scale)
            number = st.number_input("Its number", *bounds, value=earlier, format="%g", width=200)  # type: ignore[call-overload]
            if st.form_submit_button("Save") and number is not None:
                return query.reading(person, None, number)
    # A key for each reply, so that a double click cannot answer one that nobody has read.
    for place, words in enumerate(query.choices):
        reading = query.reading(person, place)
        kind = "primary" if reading == own else "secondary"
        if st.button(text.label(words), key=f"{place}-{key}", type=kind, width="stretch"):  # type: ignore[arg-type]
            return reading
    return None


def _open(trial: str, question: str) -> None:
    state.put(reply=trial, question=None if question == ANSWER else question)


def _leave(passed: list[tuple[str, str]], place: tuple[str, str]) -> None:
    passed.append(place)
    _open("", ANSWER)
