"""The user's own stimuli: start from a template or a file, edit in a table, check, save."""

import tempfile
from pathlib import Path

import pandas as pd
import streamlit as st

from components import state, text
from components.loading import save_upload
from evenhand import probes, user_sets, wording
from evenhand.errors import EvenhandError

Rows = list[dict[str, str]]

_EDITABLE = 1_000
_FIRST_ROW = 2
"""Rows are numbered as in a spreadsheet, and in messages: the header is row 1."""


def panel() -> None:
    titles = {name: probe.title for name, probe in probes.all_probes().items()}
    left, middle, right = st.columns([2, 2, 3])
    with left:
        probe = state.select("Probe", "probe", titles, default=next(iter(titles)), resets=["set"])
    saved = {path.stem: path for path in user_sets.user_sets(probe)}
    with middle:
        names = {name: name for name in saved}
        opened = state.select("Your sets", "set", names, placeholder="A new set")
    draft = f"stimuli-{probe}-{opened}-{st.session_state.get('stimuli-round', 0)}"
    uploaded = right.file_uploader("Fill the table from a file", key=f"{draft}-file")
    text.notice(st.session_state.pop("stimuli-saved", ""), "success")

    if uploaded:
        # The file may name people, so only the columns that the probe keeps outlive this block.
        with tempfile.TemporaryDirectory(prefix="evenhand-") as folder:
            path = save_upload(uploaded, Path(folder))
            rows, name = user_sets.rows_of(probe, path), opened or path.stem
        draft += uploaded.file_id
    elif opened:
        rows, name = user_sets.rows_of(probe, saved[opened]), opened
    else:
        rows, name = user_sets.template(probe), ""
    hint = "" if uploaded or opened else "This is a template: type over it, or add rows below it."
    text.caption(f"{hint} {probes.get(probe).example_note}".strip())
    rows = _edited(rows, draft)
    text.stereotype_note()
    _actions(probe, opened, name, rows, draft)


def _edited(rows: Rows, draft: str) -> Rows:
    index = pd.RangeIndex(_FIRST_ROW, _FIRST_ROW + len(rows), name="Row")
    table = pd.DataFrame(rows, index, dtype=str)
    if len(rows) > _EDITABLE:
        st.dataframe(table.head(_EDITABLE), height=320)
        st.caption(f"The first {_EDITABLE:,} of {len(rows):,} rows. Edit so many in a spreadsheet.")
        return rows
    layout = {name: st.column_config.TextColumn(width="medium") for name in table}
    table = st.data_editor(
        table,
        key=draft,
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


def _actions(probe: str, opened: str, name: str, rows: Rows, draft: str) -> None:
    verdict = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "Name of the set", name, key=f"{draft}-name", placeholder="my-set", width=300
        )
        name = name.strip() or "my-set"
        with verdict:
            is_sound = _check(probe, name, rows)
        replaces = is_sound and name != opened and user_sets.exists(probe, name)
        words = "Replace the set of this name" if replaces else "Save"
        if st.button(words, type="primary", icon=":material/save:", disabled=not is_sound):
            saved = user_sets.save(probe, name, rows).stem
            st.session_state["stimuli-saved"] = f"Saved {saved}. It is now among this probe's sets."
            _open(saved)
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
                    user_sets.delete(probe, opened)
                    _open("")
            state.link("new", "Run an audit on it", "add_circle", probe=probe, set=opened)


def _check(probe: str, name: str, rows: Rows) -> bool:
    try:
        text.notice(_summary(probe, name, rows), "success")
    except EvenhandError as error:
        text.notice(str(error), "error")
        return False
    return True


@st.cache_data(max_entries=4, show_spinner="Checking")
def _summary(probe: str, name: str, rows: Rows) -> list[str]:
    sets = user_sets.check(probe, name, rows)
    counted = wording.counted(len(sets), probes.get(probe).set_noun)
    if (items := sum(len(stimuli.items) for stimuli in sets)) > len(sets):
        counted = wording.counted(items, "item")
    return [f"No fault found in {counted}.", *dict.fromkeys(s.info.caveat for s in sets)]


def _open(name: str) -> None:
    st.session_state["stimuli-round"] = st.session_state.get("stimuli-round", 0) + 1
    state.put(set=name)
    st.rerun()
