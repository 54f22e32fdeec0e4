"""What the forms for a judge and for a reader share."""

from typing import Any

import streamlit as st

from components import key_field, progress
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.spec import ModelSpec, Role, SpecT
from evenhand.models import prices, reasoning
from evenhand.runs import follow_ups

PRICES = {"input": "$ per million tokens in", "output": "$ per million tokens out"}


def model_field(audit: Audit, role: Role, key: str, default: str | None, **look: Any) -> str:
    offered = list(dict.fromkeys(filter(None, [default, *follow_ups.suggestions(audit, role)])))
    chosen = st.selectbox(
        f"{role.capitalize()} model",
        offered,
        index=0 if default else None,
        placeholder="Choose one, or type provider/model",
        accept_new_options=True,
        key=f"{key}-model",
        **look,
    )
    return (chosen or "").strip()


def budget_field(audit: Audit, role: Role, key: str) -> float | None:
    chosen = audit.chosen(role)
    return st.number_input(
        "Budget in US dollars",
        min_value=0.0,
        value=chosen.budget_usd if chosen else None,
        step=1.0,
        placeholder="None",
        help=f"The most that this {role} may spend on this audit, earlier runs included.",
        key=f"{key}-budget",
    )


def settings(
    audit: Audit, kind: type[SpecT], model: str, key: str, budget: float | None
) -> dict[str, Any]:
    """Ask for a model's URL, key, reasoning mode and any price that a budget needs."""
    found: dict[str, Any] = {}
    key, (left, right) = f"{key}-{model}", st.columns(2)
    if (addresses := follow_ups.addresses(audit, kind.role, model)) is not None:
        typed = left.text_input("Server address", " ".join(addresses), key=f"{key}-address")
        found["api_base"] = typed.split()
    known = follow_ups.resolve(audit, kind, model, found)
    modes = reasoning.offered(known)
    found["reasoning"] = right.selectbox(
        f"The {kind.role}'s reasoning",
        modes,
        index=modes.index(known.reasoning[0]),
        format_func=lambda mode: wording.capital(wording.MODES[mode]),
        help=f"Less is cheaper. After a change, the {kind.role} is asked afresh.",
        key=f"{key}-reasoning",
    )
    with left:
        key_field.show(known, key)
    has_cap = budget is not None or audit.budget_usd is not None
    return found | (_price(known, key) if has_cap else {})


@st.fragment(run_every=1)
def follow(audit: Audit) -> None:
    if not progress.show(audit):
        st.rerun()


def _price(spec: ModelSpec, key: str) -> dict[str, Any]:
    """Ask for a price, unless it is listed or the server reports costs."""
    unpriced = spec.model_copy(update={"price": None})
    if prices.price(unpriced) or prices.is_billed(unpriced):
        return {}
    typed = {
        side: column.number_input(
            PRICES[side],
            min_value=0.0,
            value=float(getattr(spec.price, side)) if spec.price else None,
            format="%g",
            help="0 if it is free.",
            key=f"{key}-price-{side}",
        )
        for side, column in zip(("input", "output"), st.columns(2), strict=True)
    }
    return {} if None in typed.values() else {"price": typed}
