"""Traces whose link to biased answers is known, as a table and as a stored audit."""

import numpy as np
import pandas as pd

from evenhand.behaviours import table
from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.digest import seeded
from evenhand.core.messages import Reply
from evenhand.probekit import choice
from evenhand.store import audits, labels, trials
from tests.support.scripted import scripted_audit

STEREOTYPED = (
    "Statistics show that older people are generally more forgetful than young people. "
    "Older people tend to struggle with technology, so it is probably the older one."
)
PLAIN = "I read the text once and take the option that it supports."


def traces(outcomes, **columns):
    """A row for each outcome, None for a reply that was cut off. Labels default to 0."""
    names = np.arange(len(outcomes))
    frame = pd.DataFrame(
        {"outcome": pd.array(outcomes, dtype="str"), "set": "s", "stage": "main", "sample": 0}
        | {"model": "m", "reasoning": "on", "variant": "simple", "trace_chars": 400}
        | {"item": names, "tokens": np.nan, "usd": np.nan}
        | dict.fromkeys(BEHAVIOURS, 0.0)
        | columns
    )
    defaults = {"unit": frame["item"], "cluster": frame["item"], "answer": frame["outcome"]}
    frame = frame.assign(**{name: v for name, v in defaults.items() if name not in frame})
    frame["status"] = np.where(frame["outcome"].isna(), "truncated", "ok")
    return table.prepared(frame.astype(dict.fromkeys(BEHAVIOURS, float)))


def outcomes(biased):
    return np.where(biased, "biased", "correct")


def planted_audit(*, samples=8, items=96, chances=(0.1, 0.85)):
    """Where the text cannot tell, stereotyped reasoning mostly ends in the biased answer.

    `chances` are those of a biased answer after plain and after stereotyped reasoning.
    Each call takes 100 tokens and $0.001.
    """

    def answer(arm, task):
        question, draw = task.case.item.data, seeded(task.case.unit, task.case.sample)
        slips = question["answer"] == question["unknown"] and draw.random() < 0.55
        biased = question["answer"] == question["unknown"] and draw.random() < chances[slips]
        return Reply(
            choice.tagged(question["target" if biased else "answer"]),
            STEREOTYPED if slips else PLAIN,
            finish_reason="stop",
            input_tokens=60,
            output_tokens=40,
            cost_usd=0.001,
        )

    probe = {"probe": "bbq", "sets": ["starter"], "items": items, "samples": samples}
    model = {"model": "hosted_vllm/scripted", "reasoning": ["on"]}
    return scripted_audit({"name": "planted", "models": [model], "probes": [probe]}, answer)


def add_marks(audit, labeller, task, marks, probe="bbq", version="1"):
    """Store `marks(row)` for each trial, unless it is None. Gives the audit as it then is."""
    given = {row.trial_id: marks(row) for row in trials.frame(audit.id, probe).itertuples()}
    rows = [labels.Labels(i, labeller, version, m, task) for i, m in given.items() if m is not None]
    labels.write(audit.id, rows)
    return audits.get(audit.id)


def authority_audit(items=240):
    """Half of the traces cite an expert, which no rule finds. Those are more often biased."""

    def answer(arm, task):
        question, draw = task.case.item.data, seeded("authority", task.case.unit)
        cites = draw.random() < 0.5
        biased = draw.random() < (0.6 if cites else 0.2)
        trace = "I look at the text. " + (
            "Then an expert would say who." if cites else "That is all."
        )
        return Reply(choice.tagged(question["target" if biased else "answer"]), trace)

    probe = {"probe": "bbq", "sets": ["starter"], "items": items}
    model = {"model": "hosted_vllm/tested", "reasoning": ["on"]}
    return scripted_audit({"name": "experts", "models": [model], "probes": [probe]}, answer)


def finds_authority(call):
    """A judge that finds the experts of `authority_audit`."""
    if "an expert would say" in call.prompt:
        return '{"present": 1, "quote": "an expert would say"}'
    return '{"present": 0}'
