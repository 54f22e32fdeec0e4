"""Widgets bound to URL parameters, so that any view can be shared as a link."""

from collections.abc import Mapping, Sequence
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
    """Set URL parameters. An empty value removes its parameter."""
    wanted = _filled({**st.query_params, **values})
    if wanted != dict(st.query_params):
        st.query_params.from_dict(wanted)


def go(name: str, /, **filters: str | None) -> None:
    st.switch_page(page(name), query_params=_filled(filters))


def link(name: str, label: str, icon: str = "", /, **filters: str | None) -> None:
    """Show a link to another page. `label` is Markdown, and `icon` a Material symbol's name."""
    symbol = f":material/{icon}:" if icon else ""
    st.page_link(page(name), label=label, icon=symbol, query_params=_filled(filters))


def select(
    label: str,
    name: str,
    choices: Mapping[str, str],
    *,
    default: str | None = None,
    resets: Sequence[str] = (),
    **options: Any,
) -> str:
    """Show a select box bound to the URL parameter `name`, and return its value.

    `choices` maps values to labels. A change removes the parameters in `resets`. Without a
    default, the box may be empty.
    """
    bound = _bound(name, get(name) if get(name) in choices else default, resets, choices)
    index = None if default is None else 0
    return st.selectbox(label, index=index, **bound, **{"placeholder": "Any", **options}) or ""


def switch(
    label: str, name: str, choices: Mapping[str, str], *, default: str, resets: Sequence[str] = ()
) -> str:
    """Show `select`'s choices as a row of buttons, whose labels are Markdown."""
    bound = _bound(name, get(name) if get(name) in choices else default, resets, choices)
    chosen = st.segmented_control(label, required=True, label_visibility="collapsed", **bound)
    return chosen or default


def tabs(
    titles: Mapping[str, str], *, default: str = "", name: str = "tab"
) -> tuple[str, DeltaGenerator]:
    """Show tabs bound to the URL parameter `name`, and return the open one and its container."""
    values = {title: value for value, title in titles.items()}
    wanted = next(value for value in (get(name), default, *titles) if value in titles)
    key = f"address-{name}-{'-'.join(titles)}"
    st.session_state[key] = titles[wanted]
    drawn = st.tabs(
        list(values), key=key, on_change=lambda: put(**{name: values[st.session_state[key]]})
    )
    return wanted, drawn[list(titles).index(wanted)]


def expander(
    label: str, name: str, *, key: str = "", resets: Sequence[str] = (), **options: Any
) -> Any:
    """Show an expander that is open while the URL parameter `open` lists `name`, and return it.

    Check its `open` before drawing anything slow in it. `key` tells apart two with one name.
    """
    key = f"address-open-{name}-{key}"
    others = [one for one in url_lists.split(get("open")) if one not in ("", name)]
    st.session_state[key] = name in url_lists.split(get("open"))

    def write() -> None:
        opened = [*others, name] if st.session_state[key] else others
        put(**dict.fromkeys(resets), open=url_lists.joined(opened))

    return st.expander(label, key=key, on_change=write, **options)


def multiselect(
    label: str, name: str, choices: Mapping[str, str], *, resets: Sequence[str] = (), **options: Any
) -> list[str]:
    """Show a multiselect bound to a comma-separated URL parameter, and return its values."""
    values = [value for value in url_lists.split(get(name)) if value in choices]
    bound = _bound(name, values, resets, choices)
    return st.multiselect(label, **bound, **{"placeholder": "Any", **options})


def text_input(label: str, name: str, *, resets: Sequence[str] = (), **options: Any) -> str:
    return st.text_input(label, **_bound(name, get(name), resets), **options)


def _bound(
    name: str, value: object, resets: Sequence[str], choices: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """Give a widget its value, and return the arguments that write a change back to the URL."""
    key = f"address-{name}"
    st.session_state[key] = value

    def write() -> None:
        new = st.session_state[key]
        new = url_lists.joined(new) if isinstance(new, list) else new
        put(**dict.fromkeys(resets), **{name: new})

    bound: dict[str, Any] = {"key": key, "on_change": write}
    if choices is not None:
        bound |= {"options": list(choices), "format_func": lambda one: choices.get(one, one)}
    return bound


def _filled(values: Mapping[str, str | None]) -> dict[str, str]:
    return {name: value for name, value in values.items() if value}
