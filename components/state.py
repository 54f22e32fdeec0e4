"""What a page shows lives in its address, so that any view can be sent as a link."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from evenhand.core import paths, url_lists


def page(name: str) -> Path:
    return paths.APP / "pages" / f"{name}.py"


def get(name: str) -> str:
    return st.query_params.get(name, "")


def put(**values: str | None) -> None:
    """Change the address. An empty value leaves it."""
    wanted = _filled({**st.query_params, **values})
    if wanted != dict(st.query_params):
        st.query_params.from_dict(wanted)


def go(name: str, /, **filters: str | None) -> None:
    st.switch_page(page(name), query_params=_filled(filters))


def link(name: str, label: str, icon: str = "", /, **filters: str | None) -> None:
    """A link to another page. `label` is Markdown, and `icon` the name of a Material symbol."""
    symbol = f":material/{icon}:" if icon else ""
    st.page_link(page(name), label=label, icon=symbol, query_params=_filled(filters))


def select(
    label: str,
    name: str,
    choices: Mapping[str, str],
    *,
    default: str | None = None,
    resets: Sequence[str] = (),
    **look: Any,
) -> str:
    """A select box tied to one parameter of the address. Without a default, it may be empty.

    `choices` gives each value in words. A change removes the parameters in `resets`.
    """
    key = f"address-{name}"
    st.session_state[key] = get(name) if get(name) in choices else default
    chosen = st.selectbox(
        label,
        list(choices),
        index=None if default is None else 0,
        format_func=lambda value: choices.get(value, value),
        key=key,
        on_change=_keep(name, resets),
        **{"placeholder": "Any", **look},
    )
    return chosen or ""


def switch(
    label: str, name: str, choices: Mapping[str, str], *, default: str, resets: Sequence[str] = ()
) -> str:
    """Like `select`, as a row of buttons. The words of `choices` are Markdown."""
    key = f"address-{name}"
    st.session_state[key] = get(name) if get(name) in choices else default
    chosen = st.segmented_control(
        label,
        list(choices),
        required=True,
        format_func=lambda value: choices.get(value, value),
        key=key,
        on_change=_keep(name, resets),
        label_visibility="collapsed",
    )
    return chosen or default


def tabs(titles: Mapping[str, str], *, default: str = "") -> tuple[str, DeltaGenerator]:
    """Tabs tied to the parameter `tab`. Gives the open one's name, and the tab itself."""
    names = {title: name for name, title in titles.items()}
    wanted = next(name for name in (get("tab"), default, *titles) if name in titles)
    key = f"address-tabs-{'-'.join(titles)}"
    st.session_state[key] = titles[wanted]
    drawn = st.tabs(list(names), key=key, on_change=lambda: put(tab=names[st.session_state[key]]))
    return wanted, drawn[list(titles).index(wanted)]


def multiselect(
    label: str, name: str, choices: Mapping[str, str], *, resets: Sequence[str] = (), **look: Any
) -> list[str]:
    """Like `select`, for a comma-separated list."""
    key = f"address-{name}"
    st.session_state[key] = [value for value in url_lists.split(get(name)) if value in choices]
    return st.multiselect(
        label,
        list(choices),
        format_func=lambda value: choices.get(value, value),
        key=key,
        on_change=_keep(name, resets),
        **{"placeholder": "Any", **look},
    )


def text_input(label: str, name: str, *, resets: Sequence[str] = (), **look: Any) -> str:
    key = f"address-{name}"
    st.session_state[key] = get(name)
    return st.text_input(label, key=key, on_change=_keep(name, resets), **look)


def _keep(name: str, resets: Sequence[str]) -> Callable[[], None]:
    def keep() -> None:
        value = st.session_state[f"address-{name}"]
        if isinstance(value, list):
            value = url_lists.joined(value)
        put(**dict.fromkeys(resets), **{name: value})

    return keep


def _filled(values: Mapping[str, str | None]) -> dict[str, str]:
    return {name: value for name, value in values.items() if value}
