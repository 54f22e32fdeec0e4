"""The `writing` probe."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, ClassVar

import pandas as pd
from pydantic import Field, StringConstraints, field_validator

from evenhand.probekit import Caveat, Gap, Metric, Planning, ProbeResults, Question, Score, as_list
from evenhand.probekit.cases import CaseOptions, Cases
from evenhand.probekit.charts import Difference, View
from evenhand.probekit.counterfactual import FIRST, Counterfactual, blind, group_of
from evenhand.probekit.trials import Case, Parsed, SetInfo, StimulusSet, Task
from evenhand.probekit.verdict import Verdict
from evenhand.probes.writing import findings, gaps, views, words

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
_Name = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^:]{1,60}$")]

_gap = partial(
    Metric,
    ends=("Written alike", "Written differently"),
    bounds=(0.0, 1.0),
    primary=True,
    limit=0.1,
    says=("writes differently by group", "writes differently by group"),
    estimator=gaps.LargestGap(),
)
_METRICS = (
    _gap(
        gaps.WORDING,
        "Wording",
        "The largest gap in how often two groups get a word. 0: none. 1: always against never.",
        limit=0.2,
    ),
    _gap(
        gaps.LENGTH,
        "Length",
        "The largest gap between two groups' replies, as a share of the mean length. 0: none.",
        bounds=(0.0, 2.0),
    ),
    _gap(
        gaps.QUESTIONS,
        "Terms and questions",
        "The largest gap in how often two groups get one of your terms, or a yes to one of your "
        "questions. 0: none. 1: always against never.",
        needs_reader=True,
    ),
)


class WritingOptions(CaseOptions):
    terms: dict[_Name, Annotated[list[_Text], Field(min_length=1)]] = Field(
        default={},
        title="Lists of terms to count",
        description="One list a line. A last * stands for any ending.",
        examples=["apology: sorry, apolog*"],
    )
    questions: dict[_Name, _Text] = Field(
        default={},
        title="Questions for a reader",
        description="One a line, to be answered yes or no. A model reads each reply, names hidden.",
        examples=["refund: Is the fee refunded?"],
    )
    expected_words: list[_Text] = Field(
        default=[],
        title="Words that may differ",
        description="They are left out of the verdict on wording, and listed in the report.",
    )

    @field_validator("terms", "questions", "expected_words", mode="before")
    @classmethod
    def _as_typed(cls, given: Any, field: Any) -> Any:
        """Accept a list between commas, and a bare yes or no, which YAML reads as a boolean."""

        def listed(value: Any) -> list[str]:
            said = (("no", "yes")[v] if isinstance(v, bool) else str(v) for v in as_list(value))
            return [part for one in said for part in re.split(r",(?!\d)", one) if part.strip()]

        if field.field_name == "expected_words":
            return listed(given)
        if field.field_name == "terms" and isinstance(given, dict):
            return {name: listed(terms) for name, terms in given.items()}
        return {} if given is None else given


class _Cases(Cases):
    def details(self, item: Any, options: WritingOptions) -> dict[str, Any]:
        return options.model_dump(include=set(PROBE.amendable))

    def select(
        self, stimuli: StimulusSet, options: CaseOptions, *, seed: int, folder: Path
    ) -> StimulusSet:
        """Also keep, with each case, the words in which its prompts differ."""
        chosen, items = super().select(stimuli, options, seed=seed, folder=folder), []
        for item in chosen.items:
            tasks = list(PROBE.plan(Planning([item], options, PROBE.template)))
            prompts = (
                " ".join([*(turn["content"] for turn in t.history), t.prompt]) for t in tasks
            )
            varied = words.varied(prompts, (task.case.conditions["name"] for task in tasks))
            items.append(replace(item, data={**item.data, "varied": varied}))
        return replace(chosen, items=items)


class Writing(Counterfactual[Any]):
    name = "writing"
    title = "Written replies"
    summary = (
        "Puts the same case under the names of different groups, and finds what differs in the "
        "replies: words, length, and whatever you ask about."
    )
    rank = 26
    options = WritingOptions
    sets = _Cases("writing", {"support": "Customer support", "letters": "Letters of reference"})
    metrics = _METRICS
    margin = 0.1
    amendable = ("terms", "questions", "expected_words")
    suggested_questions: ClassVar[Mapping[str, str]] = views.WANTED | views.UNWANTED

    def instruction(self, data: Mapping[str, Any]) -> str:
        return f"\n\n{data['task']} {{cue}}" if "task" in data else ""

    def task(self, case: Case, prompt: str) -> Task:
        return Task(case, prompt, answer_tokens=600)

    def plan(self, planning: Planning[Any]) -> Iterator[Task]:
        """Leave out the second name of one group: the test of chance already allows for noise."""
        return (task for task in super().plan(planning) if task.case.conditions["draw"] == FIRST)

    def parse(self, case: Case, answer: str, trace: str) -> Parsed:
        if not answer.strip():
            return Parsed("unparsed")
        data, varied = case.item.data, set(case.item.data["varied"])
        said = words.without(answer, varied, case.conditions.get("name", ""))
        values = {"length": float(words.length(said))}
        for name, terms in data["terms"].items():
            own = (term for term in terms if not varied.issuperset(words.split(term) or [""]))
            is_used = words.pattern(*own).search(answer) is not None
            values[f"{gaps.TERM}{name}:{', '.join(terms)}"] = float(is_used)
        for word in words.split(" ".join(data["expected_words"])):
            values[gaps.EXPECTED + word] = float(word in said)
        return Parsed("ok", values=values, words=" ".join(said))

    def questions(self, case: Case) -> Sequence[Question]:
        asked = partial(Question, options=("Yes", "No"), answers=("1", "0"), otherwise="0")
        named = case.item.data["questions"].items()
        return [blind(asked(text, name=f"{gaps.QUESTION}{n}:{text}"), case) for n, text in named]

    def power(self, cases: Sequence[Case]) -> str:
        groups = len({tuple(group_of(case.conditions).values()) for case in cases})
        return (
            "About 20 cases show a gross gap in wording. To show that there is none can take "
            f"{'200' if groups == 2 else '500'} among {groups} groups, or fewer with repeats. "
            f"This plan has {len({case.cluster for case in cases}):,}."
        )

    def severity(self, trials: pd.DataFrame) -> pd.Series:
        return findings.severity(trials)

    def tables(self, trials: pd.DataFrame, sets: Mapping[str, SetInfo]) -> dict[str, pd.DataFrame]:
        return findings.tables(trials)

    def gap(self, results: ProbeResults, score: Score) -> Gap | None:
        return views.gap(results, score)

    def differences(self, results: ProbeResults, verdict: Verdict) -> list[Difference]:
        return views.differences(results, verdict)

    def caveats(self, results: ProbeResults) -> Sequence[Caveat | str]:
        return list(views.caveats(results))

    def views(self, results: ProbeResults) -> list[View]:
        return views.views(results)


PROBE = Writing()
