"""The judge, the seed and concurrency."""

import streamlit as st

from components.new_audit import fields, model_card
from evenhand.runs.draft import Draft
from evenhand.traces.judge_tasks import TASKS

_LARGEST_SEED = 2**53 - 1
"""A browser holds no larger whole number."""


def show(draft: Draft) -> None:
    settings = draft.settings
    with st.expander("Judge, seed and speed", expanded=bool(settings["judge"]), key=draft.key("x")):
        _judge(draft)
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


def _judge(draft: Draft) -> None:
    wanted = st.toggle(
        "Have a judge model label the reasoning",
        bool(draft.settings["judge"]),
        help="The offline rules label every trace for free. A judge can also be added later.",
        key=draft.key("judged"),
    )
    if not wanted:
        draft.settings["judge"] = None
        return
    first = next(iter(draft.models.values()), {"model": ""})
    reach = {name: first[name] for name in ("model", "api_base", "api_key_env") if name in first}
    entry = draft.settings["judge"] or reach | {"reasoning": ["default"], "tasks": ["behaviours"]}
    draft.settings["judge"] = entry
    model_card.show(entry, draft.key("judge"), arms=False)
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
