"""The reader, the judge, the seed and concurrency."""

import streamlit as st

from components.new_audit import fields, model_card
from evenhand.core.spec import Role
from evenhand.runs.draft import Draft, Entry
from evenhand.traces.judge_tasks import TASKS

_LARGEST_SEED = 2**53 - 1
"""A browser holds no larger whole number."""
_SWITCHES = {
    "reader": (
        "Have a model read the replies that are prose",
        "It reads those in which code finds no answer, and answers your own questions about "
        "them. It sees no name. A reader can also be added later.",
    ),
    "judge": (
        "Have a judge model label the reasoning",
        "The offline rules label every trace for free. A judge can also be added later.",
    ),
}


def show(draft: Draft) -> None:
    settings = draft.settings
    is_open = bool(settings["reader"] or settings["judge"])
    with st.expander("Reader, judge, seed and speed", expanded=is_open, key=draft.key("x")):
        _follower(draft, "reader")
        if judge := _follower(draft, "judge"):
            _tasks(draft, judge)
        settings["stop_early"] = st.toggle(
            "Stop a set-up once its verdict is settled",
            settings["stop_early"],
            help="It saves calls where a model is far over your limit, or well within it.",
            key=draft.key("stop-early"),
        )
        left, right = st.columns(2)
        if abs(settings["seed"]) <= _LARGEST_SEED:
            settings["seed"] = left.number_input(
                "Seed",
                value=settings["seed"],
                disabled=bool(draft.extends),
                help="The same seed draws the same items, in the same order.",
                key=draft.key("seed"),
            )
        settings["concurrency"] = right.number_input(
            "Calls at a time, for each model",
            min_value=1,
            max_value=4096,
            value=settings["concurrency"],
            help="It falls by itself when a provider asks for fewer.",
            key=draft.key("concurrency"),
        )


def _follower(draft: Draft, role: Role) -> Entry | None:
    """Draw the switch for a reader or a judge, and its card while it is on."""
    label, hint = _SWITCHES[role]
    if not st.toggle(label, bool(draft.settings[role]), help=hint, key=draft.key(role, "wanted")):
        draft.settings[role] = None
        return None
    entry = draft.settings[role] = draft.settings[role] or draft.follower()
    model_card.show(entry, draft.key(role), arms=False)
    return entry


def _tasks(draft: Draft, entry: Entry) -> None:
    entry.setdefault("tasks", ["behaviours"])
    left, right = st.columns([2, 1])
    entry["tasks"] = left.multiselect(
        "What to ask of each trace",
        list(dict.fromkeys([*TASKS, *entry["tasks"]])),
        entry["tasks"],
        format_func=lambda task: TASKS[task].title if task in TASKS else task,
        key=draft.key("tasks"),
    )
    with right:
        entry["traces"] = fields.optional_number(
            "Most traces", entry.get("traces"), draft.key("traces"), min_value=1, placeholder="All"
        )
