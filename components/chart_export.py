"""The Export menu of a chart."""

import secrets
from functools import partial

import streamlit as st

from evenhand.charts import chromium, export
from evenhand.charts.standalone import SIZES, Size
from evenhand.charts.views import Chart
from evenhand.core.wording import file_stem


def size_picker(key: str, label: str = "Size") -> Size:
    chosen = st.segmented_control(
        label, list(SIZES), default="slide", required=True, format_func=SIZES.__getitem__, key=key
    )
    return chosen or "slide"


@st.fragment
def menu(chart: Chart, key: str) -> None:
    """Show the Export menu. A file is rendered only when its button is pressed."""
    popover = st.popover(
        "Export", icon=":material/download:", key=key, on_change="rerun", width="stretch"
    )
    if not popover.open:
        return
    with popover:
        size = size_picker(f"{key}-size")
        can_draw = chromium.find() is not None
        in_browser = ""
        with st.container(horizontal=True, gap="xsmall"):
            for kind, media_type in export.MEDIA_TYPES.items():
                if can_draw or kind not in export.IMAGES:
                    st.download_button(
                        kind.upper(),
                        partial(export.render, chart, kind, size),
                        file_name=f"{file_stem(chart.title)}.{kind}",
                        mime=media_type,
                        on_click="ignore",
                        key=f"{key}-{kind}",
                    )
                elif kind != "pdf" and st.button(kind.upper(), key=f"{key}-{kind}"):
                    in_browser = kind
        if can_draw:
            st.caption("Each file carries its title, verdict, method and origin.")
        else:
            st.caption("For a PDF, open the HTML file and print it.")
        if in_browser:
            # A page that differs each time is loaded afresh, so a second press saves again.
            nonce = f"<!-- {secrets.token_hex(4)} -->"
            st.iframe(export.page(chart, size, save=in_browser) + nonce, height=1)
