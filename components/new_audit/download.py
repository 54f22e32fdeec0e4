"""A download button whose file holds what is on the screen.

Streamlit's own fetches the file of the last run, which lacks text that was typed without Enter.
"""

import secrets
from collections.abc import Callable
from typing import Any

import streamlit as st

_HIDE = """<style>
[data-testid="stLayoutWrapper"]:has(> [class*="st-key-eh-download-"]) { display: none; }
</style>"""
_CLICK = """<script>
(function click(tries) {
  const button = document.querySelector(".st-key-%s button");
  if (button) button.click();
  else if (tries) setTimeout(click, 50, tries - 1);
})(600);
</script>"""


def button(
    label: str, data: str | bytes | Callable[[], Any], file_name: str, *, key: str, **look: Any
) -> None:
    """Show a button that runs the page again, and then downloads `data` as that run has it."""
    look.setdefault("icon", ":material/download:")
    clicked = st.button(label, key=key, **look)
    if look.get("disabled"):  # What was typed before the click may have disabled it.
        return
    if clicked:
        st.session_state[f"{key}-hidden"] = f"eh-download-{secrets.token_hex(4)}"
    # It stays, so that a later run does not withdraw the file while it is being made.
    if hidden := st.session_state.get(f"{key}-hidden"):
        with st.container(key=f"{hidden}-box"):
            st.download_button("File", data, file_name, on_click="ignore", key=hidden)
            st.html(_HIDE)
            if clicked:
                st.html(_CLICK % hidden, unsafe_allow_javascript=True)
