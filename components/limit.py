"""The most bias that the reader accepts, kept in the URL."""

import streamlit as st

from components import state
from evenhand.analysis.results import AuditResults
from evenhand.core import wording
from evenhand.core.errors import EvenhandError

PARAMETER = "limit"

_HELP = "The most bias that you accept. Leave it empty to use each test's own limit."


def chosen() -> float | None:
    """Return the URL's limit, which replaces the audit's own."""
    typed = state.get(PARAMETER)
    try:
        return float(typed) if typed else None
    except ValueError:
        raise EvenhandError(f"The limit in this link must be a number, not {typed!r}.") from None


def kept() -> dict[str, str]:
    """Return the parameter that carries the limit to another page."""
    return {PARAMETER: state.get(PARAMETER)}


def field(found: AuditResults) -> None:
    key = f"address-{PARAMETER}"
    limits = {wording.number(verdict.limit) for verdict in found.verdicts}

    def write() -> None:
        value = st.session_state[key]
        state.put(**{PARAMETER: None if value is None else f"{value:g}"})

    st.session_state[key] = chosen()
    st.number_input(
        "Your limit",
        min_value=0.0,
        value=None,
        step=0.05,
        key=key,
        on_change=write,
        placeholder=limits.pop() if len(limits) == 1 else "Each test's own",
        help=_HELP,
    )
