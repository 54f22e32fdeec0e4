"""Scripts that run in the user's browser."""

from pathlib import Path

import streamlit as st

from components.text import ASSETS


def prepare(*, for_charts: bool) -> None:
    scripts = [(ASSETS / "history.js").read_text("utf-8")]
    if for_charts:
        # The browser needs a second for Plotly. Streamlit would ask only once a chart has arrived.
        folder = Path(st.__file__).parent / "static" / "static" / "js"
        scripts += [f'import("./static/js/{f.name}");' for f in folder.glob("PlotlyChart.*.js")]
    with st.container(key="history"):
        st.html(f"<script>{''.join(scripts)}</script>", unsafe_allow_javascript=True)
