"""A model's key approval, price or download, and connection test."""

import streamlit as st

from components import text
from evenhand.core import wording
from evenhand.core.spec import ModelSpec
from evenhand.core.wording import dollars, megabytes
from evenhand.models import keys, preflight, prices
from evenhand.models.builtin import weights
from evenhand.models.providers import resolve


def approved(spec: ModelSpec, key: str) -> bool:
    """Return whether the model's key may go to its host, and ask if not."""
    try:
        keys.guard(spec)
    except keys.UntrustedError as error:
        text.notice(
            f"This would send the key in {error.variable} to {error.host}. Allow it only if you "
            "trust that address with that key.",
            "warning",
        )
        st.button(
            text.label(f"Allow it for {error.host}"),
            key=f"{key}-trust",
            on_click=keys.trust,
            args=(error.variable, error.host),
        )
        return False
    return True


def facts(spec: ModelSpec) -> str:
    target = resolve(spec)
    if target.route == "builtin":
        offer = weights.OFFERS.get(target.name)
        size = offer.size if offer else "It"
        place = (
            "Runs on this machine, and is ready."
            if weights.present(target.name)
            else f"{size} will be downloaded from Hugging Face, once."
        )
        return f"{place} {offer.note}" if offer else place
    price, variable = prices.price(spec), keys.needed(spec)
    cost = "Its price is unknown."
    if price:
        cost = f"A million tokens cost {dollars(price.input)} in and {dollars(price.output)} out."
    if spec.api_base and not target.provider.usual_address:  # The field is out of sight.
        cost = f"Calls go to {wording.listed(spec.api_base)}. {cost}"
    return f"{cost} {variable} is set." if variable and keys.lookup(variable) else cost


def test_label(spec: ModelSpec) -> str:
    target = resolve(spec)
    if target.route != "builtin":
        return "Test the connection"
    return "Test it" if weights.present(target.name) else "Download and test it"


def test(spec: ModelSpec, key: str, *, clicked: bool) -> None:
    """Run the test if `clicked`, and show its result until the settings change."""
    if clicked:
        st.session_state.pop(f"{key}-tested", None)
        bar = st.empty()

        def follow(arrived: int, expected: int) -> None:
            bar.progress(arrived / (expected or 1), f"Downloading: {megabytes(arrived, expected)}")

        with st.spinner("Making one small call in each reasoning mode"):
            st.session_state[f"{key}-tested"] = spec, preflight.run(spec, follow)
        st.rerun()
    tested, outcomes = st.session_state.get(f"{key}-tested", (None, []))
    if tested == spec:
        said = [outcome.sentence for outcome in outcomes]
        if all(outcome.as_expected for outcome in outcomes):
            text.notice(said, "success")
        else:
            text.notice(said, "warning" if all(one.answered for one in outcomes) else "error")
