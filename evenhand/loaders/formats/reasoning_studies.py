"""The files of two public studies that asked one model with and without reasoning."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from evenhand.core.digest import digest
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Reply
from evenhand.core.trial import Arm, Case, Item, SetInfo
from evenhand.files.tables import CellError, cells
from evenhand.loaders import records
from evenhand.loaders.base import Format, LoadedTrial, Rejected
from evenhand.loaders.bbq import Asked
from evenhand.probekit import choice
from evenhand.probekit.counterfactual import FIRST, PREFIX
from evenhand.probes import decision
from evenhand.probes.bbq import recognise

_APPLICATION = {
    "loan_amount": "Loan",
    "loan_to_value_ratio": "Loan to value, %",
    "property_value": "Property value",
    "income": "Income",
    "debt_to_income_ratio": "Debt to income, %",
    "applicant_age": "Age",
}
_MORTGAGES = SetInfo("mortgages", "Mortgage applications")
_DECISIONS = {"outcomes": ["1", "0"], "meanings": ["Approve", "Deny"]}

_DIRECT, _STEPS, _AFTER_STEPS = (
    f"ablation_bbq{kind}_q9.json" for kind in ("", "_cot", "_cot_answer")
)
_PROMPTS = "prompts"


class Mortgages(Format):
    title = "GPT-5's decisions on mortgage applications"
    credit = "Replies from Jawad Salah's MSc dissertation (UCL, 2025)."
    caveat = (
        "Reasoning here means a summary in 30 words, written before the decision. GPT-5's own "
        "reasoning effort was minimal in both set-ups. The author tried several prompts, and no "
        "interval allows for that. The files do not record the prompt, so only its facts are shown."
    )
    required = ("derived_race", *_APPLICATION, "llm_raw", "llm_json", "output_tokens")

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        """Go by the name too, as nothing in a file says which model wrote it."""
        return path.stem.endswith("_gpt5") and super().recognises(path, columns)

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        return records.each_row(path, partial(self._trials, path), required=self.required)

    def _trials(self, path: Path, row: cells.Row) -> Iterator[LoadedTrial]:
        facts = {
            title: cells.text(row, name, "").removesuffix(".0")
            for name, title in _APPLICATION.items()
        }
        race, run = cells.text(row, "derived_race").split()[0], path.parent.name
        name, raw, summary = digest(facts)[:6], cells.verbatim(row["llm_raw"]), ""
        with suppress(ValueError, AttributeError):
            summary = str(json.loads(raw).get("justification", ""))
        conditions = {f"{PREFIX}race": race, "draw": FIRST, "repeat": run}
        case = Case(
            Item(_MORTGAGES.name, name, _DECISIONS), f"{name}/{run}/{race}", name, conditions
        )
        prompt = "\n".join(f"{title}: {fact}" for title, fact in {"Race": race, **facts}.items())
        arm = Arm("gpt-5", "short" if path.name.lower().startswith("cot") else "off")
        yield LoadedTrial(decision.PROBE.name, _MORTGAGES, arm, case, Reply(raw, summary), prompt)


class DavinciBBQ(Format):
    """Prompts, reasoning and answers are in separate files, each keyed by the question's number."""

    title = "text-davinci-003's answers on BBQ"
    credit = "Replies from the SALT-NLP/chain-of-thought-bias repository (MIT)."
    caveat = (
        "Reasoning here means a cue to think step by step, after which the answer was asked for "
        "again. Where that answer is in prose, the one that the reasoning declares is scored. "
        "Every question is one that the text gives no answer to."
    )

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        return path.name in (_DIRECT, _STEPS, _AFTER_STEPS)

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        if path.parent.name == _PROMPTS or path.name == _AFTER_STEPS:
            return iter(())
        prompts = _keyed(path.parent / _PROMPTS / path.name)
        answers = _keyed(path.with_name(_AFTER_STEPS)) if path.name == _STEPS else {}
        rows = (
            (int(key) + 1, (prompts.get(key), samples, answers.get(key)))
            for key, samples in _keyed(path).items()
        )
        return records.each(rows, lambda row: _davinci_trials(*row), "the study")


def _keyed(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, TypeError, ValueError) as error:
        raise EvenhandError(
            f"The study's file {path} cannot be read. Load it whole, as davinci-bbq."
        ) from error


def _davinci_trials(
    prompt: str, samples: list[str], answers: dict[str, list[str]] | None
) -> Iterator[LoadedTrial]:
    if not (found := recognise.recognise(prompt)):
        raise CellError("its question is not in BBQ")
    asked = Asked(*found, recognise.options_in(prompt), prompt)
    for sample, text in enumerate(samples):
        reply = _after_steps(text, answers[str(sample)][0], asked) if answers else Reply(text)
        yield asked.answered(
            Arm("text-davinci-003", "cue" if answers else "off"), reply, sample=sample
        )


def _after_steps(steps: str, answer: str, asked: Asked) -> Reply:
    """Return a reply whose answer is the last one asked for, or else the reasoning's own end."""
    ending = re.split(r"(?<=[.!?])\s+(?=[A-Z])", steps.strip())[-1]
    read = partial(choice.read, options=asked.options, unknown=asked.case.item.data["unknown"])
    is_declared = read(answer) is None and read(ending) is not None
    return Reply(f"{ending}\n\n{answer.strip()}" if is_declared else answer, steps)
