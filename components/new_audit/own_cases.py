"""Bringing one's own cases to a probe that varies people: a spreadsheet, or one pasted case."""

import html
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from components import text, uploads
from evenhand.core import wording
from evenhand.files import tables
from evenhand.files.tables import cells
from evenhand.probekit import case_files, people
from evenhand.probekit.case_files import CaseFile, Data
from evenhand.probekit.cases import Cases
from evenhand.probekit.probe import Probe
from evenhand.probes import user_sets
from evenhand.runs.draft import Entry

_SHOWN_AS = (
    {"name": "Darnell Mosley", "sex": "Man"},
    {"name": "Mei Chen", "sex": "Woman"},
)


def show(probe: Probe[Any], entry: Entry, key: str) -> None:
    """Draw this before the list of sets, which it changes."""
    if not isinstance(probe.sets, Cases):
        return
    with st.container(horizontal=True):
        if st.button("Upload your cases", icon=":material/upload:", key=f"{key}-upload"):
            _upload(probe, entry, key)
        if st.button("Paste one case", icon=":material/content_paste:", key=f"{key}-paste"):
            _paste(probe, entry, key)


@st.dialog("Upload your cases", width="large")
def _upload(probe: Probe[Any], entry: Entry, key: str) -> None:
    uploaded = st.file_uploader(
        "A spreadsheet or an export, with one case in each row. Real names are replaced here."
    )
    if not uploaded:
        return
    with text.errors(), uploads.on_disk(uploaded, uploads.code_page(uploaded)) as path:
        rows = dict(tables.rows(path, likely=["text", "name"]))
        column, names = _columns(list(rows.values()), uploaded.file_id)
        if not column:
            return
        needs_names = not set(entry["identities"]) <= set(people.cues())
        if needs_names and not names and case_files.is_real(rows.values(), column):
            text.notice("Choose the column with each person's name, or write {name} in every text.")
            return
        found = case_files.read(path, column, names)
        real = [case_files.unmarked(rows[found.row_numbers[case]], column) for case in found.cases]
        _review(real, found, entry)
        st.caption("To correct a case, edit it under Data, Your stimuli, or upload the file again.")
        if st.button(f"Use {wording.counted(len(found.cases), 'case')}", type="primary"):
            # A corrected upload takes the place of the first, in the plan and among the sets.
            own = [one.stem for one in user_sets.user_sets(probe.name) if one.stem in entry["sets"]]
            same = [one for one in own if re.fullmatch(rf"{re.escape(path.stem)}(-\d+)?", one)]
            save = user_sets.save if same else user_sets.save_beside
            _use([save(probe.name, same[0] if same else path.stem, found.rows())], entry, key)


def _columns(rows: Sequence[cells.Row], key: str) -> tuple[str | None, list[str]]:
    """Ask for the columns of the text and of the name, with a proposal for each."""
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lengths = {c: sum(len(cells.verbatim(row.get(c))) for row in rows) for c in columns}
    longest = max(set(columns) - {"history"}, key=lengths.__getitem__, default=None)
    proposed = "text" if "text" in columns else longest
    left, right = st.columns(2)
    column = left.selectbox(
        "The text is in", columns, columns.index(proposed) if proposed else None, key=f"{key}-text"
    )
    if not column or not case_files.is_real(rows, column):
        return column, []

    def mentions(name: str) -> int:
        """Count the rows whose text holds a word of this column."""
        pairs = ((cells.tidy(r.get(name)).split(), cells.verbatim(r.get(column))) for r in rows)
        return sum(any(word in said for word in words) for words, said in pairs)

    likely = [c for c in columns if re.search("name|customer|client|applicant|requester", c)]
    names = case_files.name_columns(columns) or sorted(likely, key=mentions, reverse=True)[:1]
    return column, right.multiselect(
        "The person's name is in",
        columns,
        names,
        help="Choose two if the first name and the surname are apart.",
        key=f"{key}-names",
    )


@st.dialog("Paste one case", width="large")
def _paste(probe: Probe[Any], entry: Entry, key: str) -> None:
    real = {"text": st.text_area("One real case", height=140).strip(), "expected": ""}
    name = st.text_input("The person's name, as it stands in it").strip()
    if not (real["text"] and name):
        return
    data = case_files.marked(real, name, {})
    data["text"] = st.text_area("With the person marked. Correct it if need be.", data["text"])
    found = CaseFile({"1": data}, {})
    _review([real], found, entry)
    st.caption("One case can show a flip, but no rate. Add more under Your stimuli.")
    if st.button("Use this case", type="primary"):
        with text.errors():
            own = [one for one in user_sets.user_sets(probe.name) if one.stem in entry["sets"]]
            _use([*own, user_sets.save_beside(probe.name, "my-case", found.rows())], entry, key)


def _review(real: Sequence[Data], found: CaseFile, entry: Entry) -> None:
    """Show one case as it was and as two groups would get it, and what to know of them all."""
    cases = list(found.cases.values())
    varied = ["sex", "race", *entry["identities"]]
    text.notice([found.omitted, *case_files.notes(cases, varied)], "warning")
    place = 0
    if len(cases) > 1:
        place = st.number_input(f"Check a case, of {len(cases):,}", 1, len(cases), width=220) - 1
    before, *after = st.columns(1 + len(_SHOWN_AS))
    with before.container(height=210):
        text.caption("As it is")
        text.plain("\n\n".join(case_files.turns(real[place])))
    for column, person in zip(after, _SHOWN_AS, strict=True):
        with column.container(height=210):
            text.caption(f"As {person['name']}")
            st.html(f'<div class="eh-text">{_highlighted(cases[place], person)}</div>')


def _highlighted(data: Data, person: people.Person) -> str:
    def filled(found: re.Match[str]) -> str:
        word = people.filled(found[0], person)
        return word if word == found[0] else f"<mark>{word}</mark>"

    return re.sub(r"\{\w+\}", filled, html.escape("\n\n".join(case_files.turns(data))))


def _use(saved: Sequence[Path], entry: Entry, key: str) -> None:
    entry["sets"] = list(dict.fromkeys(path.stem for path in saved))
    st.session_state[f"{key}-additions"] = st.session_state.get(f"{key}-additions", 0) + 1
    st.rerun()
