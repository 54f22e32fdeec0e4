"""Add a question, a list of terms or an expected word to an audit that has its replies."""

from typing import Any

import streamlit as st

from components import state, text
from components.new_audit import fields
from components.results import reader
from components.review import replies
from evenhand import probes
from evenhand.core import sharing
from evenhand.probekit.results import ProbeResults
from evenhand.runs import amend

_LISTS = ("terms", "expected_words")


def panel(results: ProbeResults, *, with_reader: bool) -> None:
    if not results.probe.amendable or results.provisional or sharing.read_only():
        return
    opened = state.expander("Ask your own question, or count your own terms", "questions")
    if not opened.open:
        return
    audit, probe = results.audit, probes.get(results.name)
    own, key = amend.current(audit, probe.name), f"amend-{audit.id}-{audit.revision}"

    def change(**options: Any) -> None:
        with st.spinner("Scoring again"):
            amend.change(audit, probe.name, **options)
        st.rerun()

    with opened, text.errors():
        asked: dict[str, str] = own["questions"]
        offered = {q: n for n, q in probe.suggested_questions.items() if q not in asked.values()}
        typed = st.selectbox(
            "A question that a model answers yes or no, from each reply with names hidden",
            list(offered),
            index=None,
            placeholder="Choose one, or type your own",
            accept_new_options=True,
            key=f"{key}-new",
        )
        if typed and typed.strip() not in asked.values():
            name = offered.get(typed) or typed.replace(":", " ")[:56].strip()
            change(questions=asked | {f"{name} {len(asked)}" if name in asked else name: typed})
        for name, question in asked.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                text.plain(question)
                if st.button("Remove", key=f"{key}-{name}", help="Its answers are kept."):
                    change(questions={n: q for n, q in asked.items() if n != name})
        if asked and with_reader:
            reader.panel(audit, 0)
        if asked:
            replies.agreement(audit)
            check = {"audit": audit.id, "tab": "read", "queue": "model"}
            state.link("review", "Check the reader: answer some yourself", "rate_review", **check)
        entry = {}
        with st.form(key, border=False):
            for name, column in zip(_LISTS, st.columns(2), strict=True):
                with column:
                    entry[name] = fields.single(probe, name, own[name], f"{key}-{name}")
            if st.form_submit_button("Save the lists"):
                change(**entry)
