"""The dashboard: navigation and theme."""

import streamlit as st

from components import state, text, warm_up
from evenhand.core import sharing
from evenhand.core.errors import EvenhandError

PAGES = {
    "overview": "Overview",
    "new": "New audit",
    "results": "Results",
    "compare": "Compare",
    "traces": "Traces",
    "behaviours": "Behaviours",
    "review": "Review",
    "data": "Data",
    "report": "Report",
}


def main() -> None:
    sharing.serving_on(st.get_option("server.address"))
    # No page has an icon: Streamlit would fetch it from Google to show in the browser's tab.
    pages = [st.Page(state.page(name), title=title, url_path=name) for name, title in PAGES.items()]
    page = st.navigation(pages, position="top")
    script = (text.ASSETS / "history.js").read_text("utf-8")
    st.container(key="history").html(f"<script>{script}</script>", unsafe_allow_javascript=True)
    st.set_page_config(f"{page.title} · Evenhand", text.ASSETS / "icon.svg", layout="wide")
    st.logo(text.ASSETS / "icon.svg", size="large")
    text.add_styles()
    warm_up.wait()
    try:
        page.run()
    except EvenhandError as error:
        text.notice(str(error), "error")


# With a callable entry point Streamlit ignores pages/ until we name it, so cold deep links work.
app = st.App(main, lifespan=warm_up.in_background)
