"""The request and response of the user's own application, `http/NAME`."""

import streamlit as st

from components import text
from components.new_audit import fields
from evenhand.models import application, streams
from evenhand.runs.draft import Entry

_SHOWN = 20_000


def request(entry: Entry, key: str) -> None:
    left, right = st.columns([3, 2])
    with left:
        fields.json_text(
            "Request body",
            entry,
            "body",
            f"{key}-body",
            usual=application.DEFAULT_BODY,
            help='JSON, with "{prompt}" where the case goes, or "{messages}" for a whole '
            "conversation. It may also hold {trial_id}, {system_prompt}, {reasoning} and {key}.",
        )
    with right:
        fields.json_text(
            "Headers",
            entry,
            "headers",
            f"{key}-headers",
            placeholder='{"X-Api-Key": "{key}"}',
            help="JSON. Write {key} for the key. Without that, it goes as a bearer token.",
        )


def response(entry: Entry, key: str, raw: str) -> None:
    """Show the test's raw response, and let the user pick the reply and the trace from it."""
    if raw:
        st.code(raw[:_SHOWN], language="json", wrap_lines=True, height=120)
    values = application.choices(raw) if raw else {}
    places = zip(st.columns(2), ("reply_path", "trace_path"), strict=True)
    for place, name in places:
        path, is_reply = entry.get(name), name == "reply_path"
        paths = list(dict.fromkeys([*values, *filter(None, [path])]))
        field = f"{key}-{name}-{len(values)}"
        st.session_state[field] = path
        place.selectbox(
            "The reply is at" if is_reply else "The reasoning is at",
            paths,
            index=None,
            format_func=lambda one: f"{one} = {values[one][:60]}" if one in values else one,
            accept_new_options=True,
            placeholder="The whole response" if is_reply else "Nowhere",
            help="Test the connection and pick it, or type keys and list indexes: result.0.text",
            key=field,
            on_change=_pick,
            args=(entry, name, field),
        )
    path = entry.get("reply_path")
    if raw and path and application.pick(streams.parse(raw).events, path) is None:
        text.notice(f"This response has nothing at {path}.", "warning")


def _pick(entry: Entry, name: str, field: str) -> None:
    entry[name] = (st.session_state[field] or "").strip() or None
