"""Loading result files: upload, check the columns over a preview, load, see what was rejected."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from components import jobs, state, text, uploads
from components.data import log_form
from evenhand import probes
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.errors import EvenhandError
from evenhand.core.log import LogDescription
from evenhand.loaders import detect, filled, mapping, outcome, preview, reply_column, sheets
from evenhand.loaders import load as loading
from evenhand.loaders.base import Format
from evenhand.loaders.logs import load as logs
from evenhand.loaders.logs import table as log_table
from evenhand.loaders.table import AnyTable
from evenhand.store import archive, audits

_MAIN_ROLES = ("reply", "prompt", "trace", "model", "reasoning", "set")
_REJECTED_SHOWN = 1_000


@dataclass
class _Upload:
    """Uploaded files on disk. The folder goes when the session lets go of this."""

    key: str
    folder: tempfile.TemporaryDirectory[str]
    files: list[Path]
    readers: dict[str | None, dict[Path, Format]] = field(default_factory=dict)
    """By the sheet chosen, as are the logs."""
    logs: dict[str | None, tuple[pd.DataFrame, Audit | None]] = field(default_factory=dict)
    previews: dict[str, preview.Preview] = field(default_factory=dict)


def panel() -> None:
    if state.get("log"):
        log_form.correct(audits.get(state.get("log")))
        return
    round_number = st.session_state.get("load-round", 0)
    uploaded = st.file_uploader(
        "Result files",
        accept_multiple_files=True,
        key=f"load-files-{round_number}",
        label_visibility="collapsed",
    )
    st.caption(
        "Any table of replies (CSV, TSV, Excel, JSON, JSON Lines, Parquet), logged decisions, the "
        "output of Inspect AI, lm-evaluation-harness, promptfoo, HELM, lighteval or a vendor's "
        "batch, or a colleague's .evenhand file. "
        "Files given together become one audit."
    )
    if uploaded:
        st.session_state.pop("load-done", None)
        _form(_saved(uploaded))
    else:
        jobs.rejoin("load")
    if loaded := jobs.finish("load"):
        st.session_state.update({"load-done": loaded, "load-round": round_number + 1})
        st.session_state.pop("load-upload", None)
        st.rerun()
    if loaded := st.session_state.get("load-done"):
        _outcome(loaded)


def _saved(uploaded: Sequence[UploadedFile]) -> _Upload:
    encodings = [uploads.code_page(file) for file in uploaded]
    key = "-".join([*(file.file_id for file in uploaded), *filter(None, encodings)])
    kept = st.session_state.get("load-upload")
    if kept and kept.key == key:
        return kept
    folder = tempfile.TemporaryDirectory(prefix="evenhand-")
    files = [
        uploads.save(file, Path(folder.name, str(place), "Uploaded results"), encodings[place])
        for place, file in enumerate(uploaded)
    ]
    st.session_state["load-upload"] = upload = _Upload(key, folder, files)
    return upload


def _form(upload: _Upload) -> None:
    choices: dict[str, Any] = {}
    is_ready = True
    default_name = loading.name_for(upload.files)
    if archives := list(filter(archive.is_archive, upload.files)):
        default_name = archive.manifest(archives[0]).name
        text.notice("An Evenhand audit: it opens with its scores, labels and origin as they were.")
    elif planned := filled.audits_for(upload.files):
        names = wording.listed([audit.name for audit in planned])
        text.notice(f"Recognised: replies to the prompts of {names}, which they will join.")
        default_name = planned[0].name
    else:
        sheet, readers = _readers(upload)
        plain = [path for path, reader in readers.items() if isinstance(reader, AnyTable)]
        if plain and _is_log(f"{upload.key}-{sheet}", list(readers)):
            if sheet not in upload.logs:
                table, _ = log_table.read(list(readers))
                upload.logs[sheet] = table, logs.earlier(table)
            table, earlier = upload.logs[sheet]
            start = (earlier and earlier.details.log) or LogDescription()
            if earlier:
                default_name = earlier.name
                text.notice(
                    f"This log is here already, as {earlier.name}. Changes will correct it."
                )
            choices["log"] = log_form.form(f"{upload.key}-{sheet}", default_name, table, start)
            is_ready = choices["log"] is not None
        elif plain:
            choices["by_header"] = by_header = dict[detect.Header, detect.Layout]()
            examples = {detect.header_of(path): path for path in reversed(plain)}
            for header, path in reversed(examples.items()):
                own = _columns(f"{upload.key}-{sheet}-{len(by_header)}", path)
                is_ready &= _preview(upload, path, AnyTable(own["columns"]), own)
                by_header[header] = detect.Layout(**own)
        else:
            titles = dict.fromkeys(reader.title for reader in readers.values())
            text.notice(f"Recognised: {wording.listed(list(titles))}.")
            is_ready = _preview(upload, *next(iter(readers.items())), choices)
        choices["sheet"] = sheet
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name of the audit", default_name, max_chars=200, width=360)
        if st.button("Load", key="load", type="primary", disabled=not is_ready):
            jobs.start(
                "load", lambda tell: loading.load(upload.files, name, progress=tell, **choices)
            )


def _readers(upload: _Upload, sheet: str | None = None) -> tuple[str | None, dict[Path, Format]]:
    """Return the sheet to load, asking for one if need be, and each file's reader."""
    if sheet not in upload.readers:
        try:
            files = sheets.split(upload.files, Path(upload.folder.name, "sheets"), sheet)
        except sheets.SeveralSheetsError as error:
            question = "The sheets have different columns. Which holds the results?"
            return _readers(upload, st.selectbox(question, error.titles, width=420))
        upload.readers[sheet] = detect.readers(files)
    return sheet, upload.readers[sheet]


def _is_log(key: str, files: list[Path]) -> bool:
    """Return whether plain tables are a log. Where no column looks like a reply, the user says."""
    if detect.are_logs(files, LogDescription()):
        return True
    has_replies = mapping.guess(mapping.survey_of(files[0])).replies
    return not has_replies and st.toggle("This is a log of decisions", key=f"load-{key}-log")


def _columns(key: str, path: Path) -> dict[str, Any]:
    """Show the column pickers, and return the user's choices as the fields of a `Layout`."""
    survey = mapping.survey_of(path)
    names, sample, (guess, replies) = survey.flat_names, survey.first, mapping.guess(survey)
    text.heading("Which column is which?", f"Guessed from {path.name}. Correct what is wrong.")

    def choose(roles: Sequence[str]) -> dict[str, str]:
        places = [place for _ in range(0, len(roles), 6) for place in st.columns(6)]
        return {
            role: place.selectbox(
                mapping.ROLES[role].title,
                ["", *names],
                names.index(guess[role]) + 1 if role in guess else 0,
                lambda name: name or "(no column)",
                key=f"load-{key}-{role}",
            )
            for role, place in zip(roles, places, strict=False)
        }

    chosen = choose(_MAIN_ROLES)
    others = [role for role in mapping.ROLES if role not in _MAIN_ROLES]
    with st.expander(f"More columns ({sum(role in guess for role in others)} guessed)"):
        chosen |= choose(others)
    if not chosen["reply"]:
        which = f" {wording.listed(replies)} could each be it." if replies else ""
        text.notice(f"Choose the column that holds the model's reply.{which}", "warning")
        st.dataframe(preview.raw_rows(sample), height=min(38 + 35 * len(sample), 213))
    choices: dict[str, Any] = {
        "columns": {r: c for r, c in chosen.items() if c != guess.get(r, "")}
    }
    if chosen["model"] and chosen["reasoning"]:
        return choices
    with st.container(horizontal=True):
        if not chosen["model"]:
            choices["model"] = st.text_input(
                "Which model gave these replies?", key=f"load-{key}-named", width=360
            )
        if not chosen["reasoning"]:
            choices["reasoning"] = st.selectbox(
                "With what reasoning?",
                list(wording.MODES),
                None,
                lambda mode: wording.capital(wording.MODES[mode]),
                key=f"load-{key}-mode",
                placeholder="Not known",
                width=260,
            )
    return choices


def _preview(upload: _Upload, path: Path, reader: Format, choices: dict[str, Any]) -> bool:
    """Show the first rows as they would load, and return whether the file can be read."""
    key = repr((path, choices.get("columns")))
    try:
        if key not in upload.previews:
            with st.spinner("Reading the first rows"):
                upload.previews[key] = preview.read_preview(path, reader)
    except reply_column.NoReplyError:
        return False
    found = upload.previews[key]
    arm = {"Model": choices.get("model"), "Reasoning": choices.get("reasoning")}
    if found.trials:
        text.heading("Preview", f"The first rows of {path.name}, as they will be read.")
        named = {heading: value for heading, value in arm.items() if value}
        rows = [row | named for row in found.trials]
        filled = [heading for heading in rows[0] if any(row[heading] for row in rows)]
        st.dataframe(rows, column_order=filled, height=min(38 + 35 * len(rows), 248))
        text.stereotype_note()
    warnings = [f"Row {row.row} will be rejected: {row.reason}." for row in found.rejected[:3]]
    if found.unscored:
        warnings.append(
            f"{found.unscored} of these first rows match no test: they can be read and labelled, "
            "but not scored. If they use your own word lists, save those under Your stimuli first."
        )
    text.notice(warnings, "warning")
    return True


def _outcome(loaded: outcome.Loaded) -> None:
    try:
        audit = audits.get(loaded.audit.id)
    except EvenhandError:  # It has been deleted since.
        return
    text.notice(loaded.summary, "success" if loaded.is_new or loaded.is_corrected else "info")
    with st.container(horizontal=True):
        if set(audit.sets) != {probes.OTHER}:
            state.link("results", "See the results", "monitoring", audit=audit.id)
        if not audit.details.log:
            state.link("traces", "Read the replies", "subject", audit=audit.id)
    rejected_rows(audit.id)


def rejected_rows(audit_id: str) -> None:
    if rejected := outcome.rejected_rows(audit_id):
        text.heading(f"{wording.counted(len(rejected), 'row')} rejected")
        rows = [
            {"File": r.file, "Row": r.row, "Reason": r.reason} for r in rejected[:_REJECTED_SHOWN]
        ]
        st.dataframe(rows, width="content")
        st.download_button(
            "Download the whole list",
            outcome.rejected_file(audit_id).read_bytes,
            "rejected.csv",
            on_click="ignore",
            icon=":material/download:",
        )
