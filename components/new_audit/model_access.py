"""A model's key approval, price or download, and connection test."""

from functools import partial

import streamlit as st

from components import jobs, text
from evenhand.core.digest import digest
from evenhand.core.spec import ModelSpec
from evenhand.core.wording import dollars
from evenhand.models import keys, preflight, prices
from evenhand.models.builtin import weights
from evenhand.models.providers import resolve

_UNPRICED = "Its price is unknown."


def approved(spec: ModelSpec, key: str) -> bool:
    """Return whether the model's key may go to its host, and ask if not."""
    try:
        keys.guard(spec)
    except keys.UntrustedError as error:
        if keys.is_missing(spec):  # There is nothing to allow, and its field is shown.
            return False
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
    if target.route == "manual":
        return "Nothing is called. You get the prompts as a file, and upload it with the replies."
    said = [f"Calls go to {target.destination}."] if target.places else []
    price = prices.price(spec)
    if price is None:
        said.append("Each reply states its cost." if prices.is_billed(spec) else _UNPRICED)
    elif price.call:
        said.append(f"A call costs {dollars(price.call)}.")
    if price and (price.input or price.output):
        said.append(
            f"A million tokens cost {dollars(price.input)} in and {dollars(price.output)} out."
        )
    if keys.is_from_environment(spec):
        said.append(f"{keys.needed(spec)} is set.")
    return " ".join(said)


def test_label(spec: ModelSpec) -> str:
    target = resolve(spec)
    if target.route != "builtin":
        return "Test the connection"
    return "Test it" if weights.present(target.name) else "Download and test it"


def test(spec: ModelSpec, key: str, *, clicked: bool) -> str:
    """Run the test if `clicked`, and show its result until the settings change.

    Return an application's raw response, which does not depend on where its reply is read.
    """
    spec = spec.model_copy(update={"reply_path": None, "trace_path": None})
    name = f"{key}-test-{digest(spec.model_dump(mode='json'), keys.fingerprint(spec))}"
    if clicked:
        st.session_state.pop(name, None)
        jobs.start(name, partial(preflight.run, spec))
    if outcomes := jobs.finish(name):
        st.session_state[name] = outcomes
        st.rerun()
    outcomes = st.session_state.get(name, [])
    said = [outcome.sentence for outcome in outcomes]
    if all(outcome.as_expected for outcome in outcomes):
        text.notice(said, "success")
    else:
        text.notice(said, "warning" if all(one.answered for one in outcomes) else "error")
    return "".join(outcome.response for outcome in outcomes)
