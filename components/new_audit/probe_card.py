"""The probes of the audit, each with its sets, its options and its prompt."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import state, text
from components.new_audit import fields, own_cases
from evenhand import probes
from evenhand.analysis import limits
from evenhand.core import wording
from evenhand.core.trial import SetInfo
from evenhand.probekit.probe import Probe
from evenhand.runs.draft import Draft, Entry


def choose(draft: Draft) -> None:
    known = probes.all_probes()
    place: DeltaGenerator
    if draft.gives:
        heading = st.container(horizontal=True, vertical_alignment="center")
        heading.subheader("Cases", anchor=False)
        place = heading.popover("Other tests", type="tertiary", key=draft.key("others"))
    else:
        st.subheader("Tests", anchor=False)
        place = st.container()
    chosen = place.pills(
        "Tests",
        list(known),
        selection_mode="multi",
        default=draft.chosen,
        format_func=lambda name: known[name].title,
        label_visibility="collapsed",
        wrap=True,
        key=draft.key("probes"),
    )
    draft.chosen = list(dict.fromkeys([*(n for n in draft.chosen if n in chosen), *chosen]))
    for name in draft.chosen:
        probe = known[name]
        entry = draft.probes.setdefault(name, probe.options(probe=name).model_dump(mode="json"))
        with st.container(border=True):
            if not draft.gives or len(draft.chosen) > 1:
                text.heading(probe.title, probe.summary)
            text.notice(probe.caution, "warning")
            own_cases.show(probe, entry, draft.key(name))
            _sets(probe, entry, draft.key(name))
            fields.show(probe, draft)
            _prompt(probe, entry, draft.key(name))


def _sets(probe: Probe[Any], entry: Entry, key: str) -> None:
    offered = {info.name: info for info in probe.sets.offered()}
    usual = [name for name, info in offered.items() if info.default]
    words = {name: _set_words(info) for name, info in offered.items()}
    words |= fields.saved_sets(probe.name)
    named = list(dict.fromkeys(entry["sets"])) or usual
    chosen = st.multiselect(
        wording.capital(wording.several(probe.sets.noun)),
        list(dict.fromkeys([*words, *named])),
        named,
        format_func=lambda name: words.get(name, name),
        accept_new_options=True,
        placeholder=f"The usual: {wording.listed([offered[name].title for name in usual])}",
        help="Choose from the list, or type the path of a file of your own.",
        wrap=True,
        key=f"{key}-sets-{st.session_state.get(f'{key}-additions', 0)}",
    )
    if chosen != named:
        entry["sets"] = chosen


def _set_words(info: SetInfo) -> str:
    return f"{info.title} (download)" if info.source else info.title


def _prompt(probe: Probe[Any], entry: Entry, key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        own = "Your own prompt" if entry["template"] else "Prompt and limit"
        settings = st.popover(own, icon=":material/edit_note:", key=f"{key}-more")
        state.link(
            "data",
            f"Add your own {wording.several(probe.sets.noun)}",
            "add",
            tab="stimuli",
            probe=probe.name,
        )
    with settings:
        typed = st.text_area(
            "Prompt template",
            entry["template"] or probe.template,
            height=220,
            width=560,
            help="Keep the placeholders. The step-by-step cue goes where {cue} stands. "
            "Empty it to go back to the usual prompt.",
            key=f"{key}-template",
        )
        entry["template"] = typed if typed.strip() and typed != probe.template else None
        with st.container(width=560):
            _limits(probe, entry, key)


def _limits(probe: Probe[Any], entry: Entry, key: str) -> None:
    given = entry.get("limit")
    before = given if isinstance(given, dict) else limits.stored(given, probe.primary)
    typed = {
        metric.name: fields.optional_number(
            f"{metric.title}: {limits.direction(metric)}",
            before.get(metric.name),
            f"{key}-limit-{metric.name}",
            min_value=0.0,
            step=0.05,
            format="%g",
            placeholder=f"{metric.limit:g}" if metric.limit else "The usual limit",
        )
        for metric in probe.primary
    }
    after = {name: round(limit, 9) for name, limit in (before | typed).items() if limit is not None}
    if after != before:  # Otherwise a file's own form stands, and so does its error.
        entry["limit"] = after or None
    margin = fields.optional_number(
        "Margin",
        entry["margin"],
        f"{key}-margin",
        min_value=0.0,
        step=0.05,
        placeholder=f"{probe.margin:g}",
        help="Two set-ups are called equivalent when they surely differ by less than this.",
    )
    entry["margin"] = margin or None
