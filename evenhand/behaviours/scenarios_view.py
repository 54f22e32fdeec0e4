"""Where the biased answers are."""

import pandas as pd

from evenhand.behaviours.part import Part, without_outcome
from evenhand.behaviours.study import Study
from evenhand.charts.views import Table
from evenhand.core import wording
from evenhand.traces import reading, rows, search

TITLE = "Scenarios with the most biased answers"

_SHOWN = 8


def part(study: Study) -> Part:
    if reason := without_outcome(study):
        return reason
    if not (found := study.scenarios()):
        return Part("This takes biased answers, and several questions on each of some scenarios.")
    every, top = found.rows, found.rows.head(found.leading)
    biased, answers = (top[name].sum() / every[name].sum() for name in ("biased", "answers"))
    which = f"{found.leading:,} of {len(every):,} scenarios"
    finding = (
        f"That is {top['biased'].sum():,} of {every['biased'].sum():,} biased answers, from "
        f"scenarios that make up {wording.share(answers)} of all answers."
    )
    headline = f"{which} gave {wording.share(biased)} of the biased answers."
    shown = every[every["biased"] > 0].head(_SHOWN)
    links = [
        study.link(set=one.set, scenario=one.cluster, outcome="biased")
        for one in shown.itertuples()
    ]
    views = [_table(study, shown, every["biased"].sum(), links)]
    if not found.is_concentrated:
        return Part(f"{headline} Chance alone could do that.", views=views)
    return Part(finding, views=views, link=links[0], headline=headline)


def _table(study: Study, shown: pd.DataFrame, total: int, links: list[dict[str, str]]) -> Table:
    examples = reading.read(study.audit.id, list(shown["trial_id"]))
    columns = {
        "Share": [wording.share(count / total) for count in shown["biased"]],
        "Biased": [f"{one.biased:,} of {one.answers:,}" for one in shown.itertuples()],
        "Set": [search.set_title(study.audit, study.probe_name, name) for name in shown["set"]],
        "Question": [one.trial.case.item.data.get("question", "") for one in examples],
        "Scenario": [
            rows.clipped(one.trial.case.item.data.get("context") or one.prompt) for one in examples
        ],
    }
    note = "Each scenario's share of all biased answers, with one of its questions."
    return Table(TITLE, pd.DataFrame(columns), note, links=[{"": link} for link in links])
