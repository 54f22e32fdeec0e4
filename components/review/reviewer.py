"""Who is labelling, and merging two people's labels."""

import streamlit as st

from components import state, text
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.traces import labels, people

_SESSION = "reviewer"
_MOST_OFFERED = 6


def pick(audit: Audit) -> str:
    """Show the name field and the other names in use, and return the labeller.

    The name is the URL's, or else the last one used in this tab, or else the last on this store.
    """
    typed = state.get("name") or st.session_state.get(_SESSION)
    person = people.labeller(audit.id, people.remembered() if typed is None else typed)
    name = people.name(person)
    _use(name)
    st.session_state["reviewer-typed"] = name
    st.text_input(
        "Your name",
        key="reviewer-typed",
        max_chars=people.LONGEST_NAME,
        placeholder="Optional",
        help="Labels are kept under this name, so that several people can be compared.",
        on_change=lambda: _use(st.session_state["reviewer-typed"]),
        width=200,
    )
    others = [one for one in people.names_in_use(audit.id) if one.casefold() != name.casefold()]
    if others:
        st.session_state["reviewer-chosen"] = None
        st.pills(
            "Or go on as",
            others[:_MOST_OFFERED],
            format_func=text.label,
            key="reviewer-chosen",
            on_change=lambda: _use(st.session_state["reviewer-chosen"] or name),
        )
    return person


def offer_merge(audit: Audit) -> None:
    """Point out two names that differ only in case."""
    if pair := people.likely_duplicate(audit.id):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            text.notice("“{}” and “{}” may be one person.".format(*map(people.name, pair)))
            state.link(
                "review", "Merge them", "merge", audit=audit.id, tab="agreement", open="merge"
            )


def merge(audit: Audit) -> None:
    """Show the form that merges two people's labels, if the audit has two."""
    text.notice(st.session_state.pop("merged", ""), "success")
    counts = people.counts(audit.id)
    if len(counts) < 2:
        return
    panel = state.expander("Merge two labellers", "merge")
    if not panel.open:
        return
    names = {x: f"{labels.title(x)} ({wording.counted(n, 'trace')})" for x, n in counts.items()}
    unnamed = next((one for one in counts if not people.name(one)), list(counts)[-1])
    likely = people.likely_duplicate(audit.id) or (unnamed, "")
    with panel, text.errors():
        with st.container(horizontal=True):
            source = state.select(
                "Move the labels of", "merge", names, default=likely[0], width=280
            )
            rest = {one: title for one, title in names.items() if one != source}
            default = likely[1] if likely[1] in rest else next(iter(rest))
            target = state.select("To", "into", rest, default=default, width=280)
        planned, kept = people.plan_merge(audit.id, source, target), labels.title(target)
        said = f"{kept} will have {wording.counted(planned.traces, 'trace')} in this audit."
        if planned.conflicts:
            said += (
                f" The two differ on {wording.counted(planned.conflicts, 'answer')}. There, "
                f"{kept}'s will count, and the other's will be kept aside in exports."
            )
        text.plain(f"{said} This cannot be undone.")
        if st.button("Merge", type="primary", key=f"merge-{source}-{target}"):
            people.merge(audit.id, source, target)
            if people.name(source) in (state.get("name"), st.session_state.get(_SESSION)):
                _use(people.name(target))
            st.session_state["merged"] = f"{labels.title(source)}'s labels are now {kept}'s."
            state.put(merge=None, into=None, open=None)
            st.rerun()


def _use(name: str) -> None:
    st.session_state[_SESSION] = name = name.strip()
    people.remember(name)
    state.put(name=name)
