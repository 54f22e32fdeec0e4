"""Put an audit together, see what it would cost, and start it."""

from functools import partial

import streamlit as st

from components import state, text
from components.new_audit import launch, limits, model_card, opening, probe_card
from evenhand.core import sharing
from evenhand.core.errors import EvenhandError

st.title("New audit")
if sharing.read_only():
    text.notice("This dashboard is read-only, so it cannot start an audit.")
    state.link("overview", "See the audits that it has", "home")
    st.stop()

try:
    draft = opening.current()
except EvenhandError as error:
    text.notice(str(error), "error")
    st.button(
        "Set up a new audit", on_click=partial(state.put, preset=None, extend=None, same=None)
    )
    st.stop()

form, side = st.columns([3, 2], gap="large")
with form:
    opening.show(draft)

    st.subheader("Models", anchor=False)
    for name, entry in list(draft.models.items()):
        remove = partial(draft.remove_model, name) if len(draft.models) > 1 else None
        model_card.show(entry, draft.key(name), remove=remove, taken=draft.other_models(name))
    st.button("Add a model", icon=":material/add:", on_click=draft.add_another_model)

    probe_card.choose(draft)
    limits.show(draft)

st.html(launch.STYLES)
with side, st.container(border=True, key="new-plan"):
    st.subheader("The plan", anchor=False)
    launch.show(draft)
