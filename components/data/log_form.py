"""Describing a log of decisions: Evenhand's proposal over a preview, which the user corrects."""

from collections.abc import Callable, Collection
from typing import Any

import pandas as pd
import streamlit as st

from components import jobs, state, text
from evenhand.core.audit import Audit
from evenhand.core.log import DECISION, SCORE, LogDescription
from evenhand.loaders.logs import columns, groups, load, notes, proposal
from evenhand.loaders.logs.proposal import Proposal
from evenhand.loaders.logs.table import counts, is_numeric, names
from evenhand.store import logs

_PREVIEW_ROWS = 50
_PROPOSALS_KEPT = 8
_KINDS = {DECISION: "Decisions", SCORE: "Scores or amounts"}
_ENDS = {"high": "High is favourable", "low": "Low is favourable, as for a risk"}


def correct(audit: Audit) -> None:
    """Show a stored log's description, and score the audit again when it has been changed."""
    key = f"{audit.id}-{audit.revision}"
    if st.session_state.get("log-table", [""])[0] != key:
        st.session_state["log-table"] = key, logs.read(audit.id)
    table, stored = st.session_state["log-table"][1], audit.details.log or LogDescription()
    found = form(key, audit.name, table, stored, audit.details.hidden_columns)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Score it again", type="primary", disabled=found in (None, stored)) and found:
            jobs.start("describe", lambda tell: load.describe(audit, found, tell))
        state.link("results", "Back to the results", "monitoring", audit=audit.id)
    if jobs.finish("describe"):
        state.go("results", audit=audit.id)


def form(
    key: str, title: str, table: pd.DataFrame, start: LogDescription, hidden: Collection[str] = ()
) -> LogDescription | None:
    """Show the fields and the preview, and return the description once no question is open."""
    if st.session_state.get("log-proposals", [""])[0] != key:
        st.session_state["log-proposals"] = key, {}
    known: dict[str, Proposal] = st.session_state["log-proposals"][1]

    def propose(given: LogDescription) -> Proposal:
        if repr(given) not in known:
            if len(known) > _PROPOSALS_KEPT:
                known.clear()
            known[repr(given)] = proposal.propose(table, given)
        return known[repr(given)]

    text.heading(f"How should {title} be read?", "Correct whatever is wrong.")
    asking = st.empty()  # A question belongs above the fields that answer it.
    first, readable = propose(start), [name for name in names(table) if name not in hidden]
    outcome, meaning = st.columns(2, gap="medium")
    with outcome:
        role, column = _outcome(key, table, readable, first.description)
    if not column:
        with asking:
            text.notice(first.questions[0].text, "warning")
        st.dataframe(table[readable].head(_PREVIEW_ROWS), hide_index=True, height=213)
        return None
    if column != first.description.column(role):
        roles = {r: tuple(n for n in own if n != column) for r, own in start.columns.items()}
        roles |= dict.fromkeys(_KINDS, ()) | {role: (column,)}
        start = start.changed(columns=roles, favourable=(), unfavourable=(), leave_out=())
        first = propose(start)
    key = f"log-{key}-{role}-{column}"
    with meaning:
        meant = start.changed(**_meanings(key, first))
    given = meant.changed(columns=first.description.columns)
    given = _roles(key, table, readable, first.description, given)
    found = propose(_merges(key, _per_person(key, given, propose), propose))
    is_untouched = (given.groups, given.columns) == (
        first.description.groups,
        first.description.columns,
    )
    # Some doubts arise only once it is known what is favourable.
    doubted = first if meant.favourable == first.description.favourable else propose(meant)
    doubts = [one.text for one in doubted.questions if one.is_doubt and is_untouched]
    with asking:
        text.notice([*doubts, *(question.text for question in found.questions)], "warning")
    if found.questions or not _preview(table, found):
        st.dataframe(table[readable].head(_PREVIEW_ROWS), hide_index=True, height=213)
        return None
    return found.description


def _outcome(
    key: str, table: pd.DataFrame, offered: list[str], found: LogDescription
) -> tuple[str, str | None]:
    proposed = found.column(DECISION) or found.column(SCORE)
    left, right = st.columns(2)
    place = offered.index(proposed) if proposed else None
    column = left.selectbox("Column to audit", offered, place, key=f"log-{key}-outcome")
    is_score = bool(found.column(SCORE))
    if column and column != proposed:
        is_score = is_numeric(table[column]) and table[column].nunique() > 8
    own_key = f"log-{key}-{column}-kind"
    role = right.selectbox("It holds", list(_KINDS), int(is_score), _KINDS.__getitem__, key=own_key)
    return role, column


def _meanings(key: str, first: Proposal) -> dict[str, Any]:
    found, values = first.description, counts(first.rows["said"])
    if found.column(SCORE):
        place = list(_ENDS).index(found.favourable[0]) if found.favourable else None
        end = st.radio(
            "Which end?", list(_ENDS), place, _ENDS.__getitem__, key=f"{key}-end", horizontal=True
        )
        return {"favourable": [end] if end else []}
    left, right = st.columns(2)
    good = left.multiselect("Favourable", list(values), found.favourable, key=f"{key}-good")
    undecided = right.multiselect(
        "Left out, as no decision",
        list(values),
        found.leave_out,
        key=f"{key}-out",
        placeholder="None",
    )
    rest = [value for value in values if value not in (*good, *undecided)]
    return {"favourable": good, "leave_out": undecided, "unfavourable": rest}


def _roles(
    key: str, table: pd.DataFrame, readable: list[str], found: LogDescription, given: LogDescription
) -> LogDescription:
    def choose(role: str) -> list[str]:
        return st.multiselect(
            columns.ROLES[role],
            names(table) if role in ("person", "case") else readable,
            found.columns[role],
            key=f"{key}-{role}",
            max_selections=None if role in columns.SEVERAL else 1,
            placeholder="None",
        )

    left, right = st.columns(2, gap="medium")
    compared = left.multiselect("Groups to compare", readable, found.groups, key=f"{key}-groups")
    with right:
        chosen = {"set": choose("set")}
    others, bands = ("person", "case", "count", "date", "model"), list(found.age_bands)
    proposed = ", ".join(role for role in others if found.columns[role]) or "none proposed"
    with st.expander(f"More columns ({proposed})"):
        places = [*st.columns(3), *st.columns(3)]
        for role, place in zip(others, places, strict=False):
            with place:
                chosen[role] = choose(role)
        if any(groups.holds_ages(table, name) for name in compared):
            bands = places[-1].multiselect(
                "Age bands begin at", range(1, 100), bands, key=f"{key}-ages"
            )
    return given.changed(columns=given.columns | chosen, groups=compared, age_bands=bands or [40])


def _per_person(
    key: str, given: LogDescription, propose: Callable[[LogDescription], Proposal]
) -> LogDescription:
    found = propose(given)
    if not found.has_repeats:
        return given
    way, ways = found.description.per_person, proposal.PER_PERSON
    place = list(ways).index(way) if way else None
    label, key = "People have several rows", f"{key}-rows-{way}"
    return given.changed(
        per_person=st.radio(label, list(ways), place, ways.__getitem__, key=key, horizontal=True)
    )


def _merges(
    key: str, given: LogDescription, propose: Callable[[LogDescription], Proposal]
) -> LogDescription:
    """Offer the likely merges, and a table in which any group can be renamed to another."""
    unmerged = propose(given.changed(merges={}))
    merged, merges = propose(given).groups, {}
    likely = notes.likely_merges(unmerged)
    rows = []
    for column, own in unmerged.groups.items():
        now = merged[column].groupby(own).first()
        for group, size in list(counts(own).items())[: 2 * notes.MOST_GROUPS]:
            spelling, target = f"{column}:{group}", now[group]
            if spelling in likely and target in (group, likely[spelling]):
                label = text.label(f"In {column}, count “{group}” as “{likely[spelling]}”")
                if st.checkbox(label, target != group, key=f"{key}-{spelling}"):
                    merges[spelling] = likely[spelling]
                target = group
            rows.append((column, group, size, "" if target == group else target))
    with st.expander("Merge other spellings"):
        edited = st.data_editor(
            pd.DataFrame(rows, columns=["Column", "Group", "Rows", "Count as"]),
            key=f"{key}-merges-{given.groups}-{given.age_bands}",
            disabled=["Column", "Group", "Rows"],
            hide_index=True,
        )
    for column, group, _, target in edited.fillna("").itertuples(index=False):
        merges |= {f"{column}:{group}": target.strip()} if target.strip() else {}
    return given.changed(merges=merges)


def _preview(table: pd.DataFrame, found: Proposal) -> bool:
    """Show some rows as they will be read, and return whether there are groups to compare."""
    said, described = notes.on_log(table, found), found.description
    rows = found.counted()
    rows = rows.sample(min(len(rows), _PREVIEW_ROWS), random_state=0)  # Logs are often sorted.
    shown = found.groups.loc[rows.index].astype("str")
    meanings = dict.fromkeys(described.leave_out, "Left out")
    if decision := described.column(DECISION):
        meanings |= dict.fromkeys(described.favourable, "Favourable")
    if described.columns["set"]:
        shown.insert(0, "Set", rows["set"])
    shown[decision or described.column(SCORE)] = rows["said"]
    shown["Read as"] = [
        meanings.get(x, "Unfavourable" if decision else "Score") for x in rows["said"]
    ]
    warnings = [note.text for note in said if note.effect == "WITHHOLDS"]
    warnings += [f"Row {row.row} will be rejected: {row.reason}." for row in found.rejected[:3]]
    if not (compared := notes.compared(found)):
        warnings.append("None of these columns has two groups to compare. Choose another.")
    text.notice(warnings, "warning")
    if compared:
        left, right = st.columns(2, gap="medium")
        left.dataframe(shown, hide_index=True, height=213)
        with right:
            text.caption("\n".join(n.text for n in said if n.effect in ("INFORMS", "QUALIFIES")))
    return bool(compared)
