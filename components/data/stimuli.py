"""The user's own stimuli: start from a template or a file, edit in a table, check, save."""

import json
import secrets
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
import streamlit as st

from components import state, text, uploads
from evenhand.core import atomic, paths, wording
from evenhand.core.digest import digest
from evenhand.core.errors import EvenhandError
from evenhand.probes import user_sets

Rows = list[dict[str, str]]

_EDITABLE = 1_000
_FIRST_ROW = 2
"""Rows are numbered as in a spreadsheet, and in messages: the header is row 1."""


@dataclass
class _Draft:
    """A table that is not saved yet. It outlives a reload, and a visit to another page."""

    name: str
    start: Rows
    """What the table on screen was drawn from. Streamlit keeps the edits apart from it."""
    rows: Rows
    upload: str = ""
    key: str = field(default_factory=lambda: f"stimuli-{secrets.token_hex(4)}")


def panel() -> None:
    titles = {name: kind.title for name, kind in user_sets.kinds().items()}
    left, middle, right = st.columns([2, 2, 3])
    with left:
        kind = state.select(
            "Stimuli for", "probe", titles, default=next(iter(titles)), resets=["set"]
        )
    saved = {path.stem: path for path in user_sets.user_sets(kind)}
    with middle:
        names = {name: name for name in saved}
        opened = state.select("Your sets", "set", names, placeholder="A new set")
    place = _place(kind, opened)
    uploaded = right.file_uploader("Fill the table from a file", key=f"{place}-file")
    text.notice(st.session_state.pop("stimuli-saved", ""), "success")

    original = user_sets.rows_of(kind, saved[opened]) if opened else user_sets.template(kind)
    file = _draft_file(kind, opened)
    kept = json.loads(file.read_bytes()) if file.is_file() else None
    name, rows = kept or (opened, original)
    draft = st.session_state.get(place) or _Draft(name, rows, rows)
    encoding = uploads.code_page(uploaded) if uploaded else None
    if uploaded and (upload := f"{uploaded.file_id}{encoding}") != draft.upload:
        # The file may name people, so only the columns that the probe keeps outlive this block.
        with uploads.on_disk(uploaded, encoding) as path:
            rows = user_sets.rows_of(kind, path)
        draft = _Draft(opened or path.stem, rows, rows, upload)
    if draft.key not in st.session_state:  # The table was off screen, and has forgotten its edits.
        draft.start = draft.rows
    st.session_state[place] = draft

    is_template = not opened and draft.start == original
    hint = "This is a template: type over it, or add rows below it." if is_template else ""
    text.caption(f"{hint} {user_sets.kind_of(kind).sets.example_note}".strip())
    draft.rows = _edited(draft.start, draft.key)
    text.stereotype_note()
    _actions(kind, opened, draft, is_changed=draft.rows != original)
    if draft.rows == original:
        file.unlink(missing_ok=True)
    elif [draft.name, draft.rows] != kept:
        with atomic.replacing(file) as new:
            new.write_text(json.dumps([draft.name, draft.rows]), "utf-8")


def _draft_file(kind: str, name: str) -> Path:
    return paths.home("drafts") / f"{digest('stimuli', kind, name)}.json"


def _edited(rows: Rows, key: str) -> Rows:
    index = pd.RangeIndex(_FIRST_ROW, _FIRST_ROW + len(rows), name="Row")
    table = pd.DataFrame(rows, index, dtype=str)
    if len(rows) > _EDITABLE:
        st.dataframe(table.head(_EDITABLE), height=320)
        st.caption(f"The first {_EDITABLE:,} of {len(rows):,} rows. Edit so many in a spreadsheet.")
        return rows
    layout = {name: st.column_config.TextColumn(width="medium") for name in table}
    table = st.data_editor(
        table,
        key=key,
        num_rows="dynamic",
        hide_index=False,
        column_config=layout,
        placeholder="",
        row_height=80 if _has_long_cells(rows) else None,
    )
    # A deleted row stays as an empty one, so that messages give the numbers on the screen.
    last = max(table.index, default=_FIRST_ROW)
    return table.reindex(range(_FIRST_ROW, last + 1)).fillna("").to_dict("records")


def _has_long_cells(rows: Rows) -> bool:
    return any(len(cell) > 30 for row in rows for cell in row.values())


def _actions(kind: str, opened: str, draft: _Draft, *, is_changed: bool) -> None:
    verdict, rows = st.container(), draft.rows
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.session_state.setdefault(f"{draft.key}-name", draft.name)
        draft.name = st.text_input(
            "Name of the set", key=f"{draft.key}-name", placeholder="my-set", width=300
        )
        name = draft.name.strip() or "my-set"
        with verdict:
            is_sound = _check(kind, name, rows)
        replaces = is_sound and name != opened and user_sets.exists(kind, name)
        words = "Replace the set of this name" if replaces else "Save"
        if st.button(words, type="primary", icon=":material/save:", disabled=not is_sound):
            saved = user_sets.save(kind, name, rows).stem
            st.session_state["stimuli-saved"] = f"Saved {saved}. Any new audit can now use it."
            _start_again(kind, opened, saved)
        if is_changed and st.button("Undo all changes", icon=":material/undo:"):
            _start_again(kind, opened, opened)
        st.download_button(
            "Download for Excel",
            lambda: user_sets.as_xlsx(rows),
            f"{name}.xlsx",
            on_click="ignore",
            icon=":material/download:",
        )
        if opened:
            with st.popover("Delete", icon=":material/delete:"):
                text.plain(f"Delete {opened}? Audits that ran on it keep their own copy.")
                if st.button("Delete this set", type="primary"):
                    user_sets.delete(kind, opened)
                    _start_again(kind, opened, "")
            state.link("new", "Run an audit on it", "add_circle", probe=kind, set=opened)


def _check(kind: str, name: str, rows: Rows) -> bool:
    try:
        text.notice(_summary(kind, name, rows), "success")
    except EvenhandError as error:
        text.notice(str(error), "error")
        return False
    return True


@st.cache_data(max_entries=4, show_spinner="Checking")
def _summary(kind: str, name: str, rows: Rows) -> list[str]:
    sets = user_sets.check(kind, name, rows)
    counted = wording.counted(len(sets), user_sets.kind_of(kind).sets.noun)
    if (items := sum(len(stimuli.items) for stimuli in sets)) > len(sets):
        counted = wording.counted(items, "item")
    return [f"No fault found in {counted}.", *dict.fromkeys(s.info.caveat for s in sets)]


def _start_again(kind: str, closed: str, opened: str) -> None:
    """Drop the drafts of both sets, and show the second as it is saved."""
    for name in {closed, opened}:
        st.session_state.pop(_place(kind, name), None)
        _draft_file(kind, name).unlink(missing_ok=True)
        st.session_state[f"stimuli-round-{kind}-{name}"] = secrets.token_hex(4)
    state.put(set=opened)
    st.rerun()


def _place(kind: str, name: str) -> str:
    """Return the key of a set's draft. A new key also empties its upload field."""
    return f"stimuli-{kind}-{name}-{st.session_state.get(f'stimuli-round-{kind}-{name}', '')}"
