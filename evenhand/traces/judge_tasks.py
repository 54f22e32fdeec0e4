"""The tasks that a judge can be given about one trace, and the parsing of its replies."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from evenhand.core.audit import Audit
from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.messages import Reply, Request
from evenhand.models.reasoning import prompted
from evenhand.models.trace import split
from evenhand.traces import judge_prompts, quotes

PROMPT_VERSION = "1"
"""Raise it when a prompt changes: judging an audit again then asks afresh."""

_TEMPLATE_TOKENS = 1024


@dataclass(frozen=True, slots=True)
class Judgement:
    values: Mapping[str, float] = field(default_factory=dict)
    """The labels that were parsed. Any other is missing, never 0."""
    evidence: Mapping[str, Any] = field(default_factory=dict)
    """For each label that is present: its `quote`, and the `spans` where the trace has it."""
    error: str | None = None
    """Why nothing could be read."""


@dataclass(frozen=True)
class JudgeTask:
    """A task whose verdict is one number, kept under the task's own name."""

    name: str
    title: str
    instruction: str
    highest: int = 1
    answer_tokens: int = 16
    definitions: str = judge_prompts.DEFINITIONS

    def request(self, item: Mapping[str, Any], trace: str, reasoning: str = "default") -> Request:
        prompt = judge_prompts.compose(prompted(self.instruction, reasoning), item, trace)
        return Request(prompt, reasoning, self.answer_tokens, self._grammar(), temperature=0.0)

    def from_template(self, template: str, fields: Mapping[str, str], reasoning: str) -> Request:
        """Return the request with a user's prompt, which may ask for explanations too."""
        own = {"instruction": self.instruction, "definitions": self.definitions}
        prompt = judge_prompts.fill(template, {**fields, **own}) + prompted("", reasoning)
        return Request(prompt, reasoning, _TEMPLATE_TOKENS, self._grammar(), temperature=0.0)

    def read(self, reply: Reply, trace: str = "") -> Judgement:
        if reply.error:
            return Judgement(error=reply.error)
        if reply.refusal or reply.finish_reason == "content_filter":
            return Judgement(error="The judge refused.")
        verdict = self._read(split(reply).answer, trace)
        if verdict.values:
            return verdict
        if reply.finish_reason == "length":
            return Judgement(error="The verdict was cut off. Give the judge a higher max_tokens.")
        return Judgement(error="The verdict could not be read.")

    def _grammar(self) -> str:
        return rf'answer ::= "{{\"verdict\": " [0-{self.highest}] "}}"'

    def _read(self, answer: str, trace: str) -> Judgement:
        given = [found[k] for found in _objects(answer) for k in _NUMBER_KEYS if k in found]
        bare = _BARE.fullmatch(answer)
        value = _number(given[-1] if given else bare and bare[1], self.highest)
        return Judgement() if value is None else Judgement({self.name: value})


@dataclass(frozen=True)
class _Labelling(JudgeTask):
    """A task that labels behaviours, each with a quote."""

    labels: tuple[str, ...] = tuple(BEHAVIOURS)

    def _grammar(self) -> str:
        fields = ' ", " '.join(rf'"\"{name}\": " label' for name in self.labels)
        return (
            f'answer ::= "{{" {fields} "}}"\n'
            r'label ::= "{\"present\": " ("0" | "1, \"quote\": \"" [^"\\\n]{1,120} "\"") "}"'
        )

    def _read(self, answer: str, trace: str) -> Judgement:
        objects = list(_objects(answer))
        given = [found for found in objects if not found.keys().isdisjoint(self.labels)]
        if not given and len(self.labels) == 1:  # A single label need not be named.
            bare = _BARE.fullmatch(answer)
            entry = objects[0] if objects else bare and bare[1]
            given = [{self.labels[0]: entry}]
        values, evidence = {}, {}
        for name in self.labels if given else ():
            entry = given[-1].get(name)
            entry = _with_plain_keys(entry) if isinstance(entry, dict) else {"present": entry}
            said = next((entry[key] for key in ("present", *_NUMBER_KEYS) if key in entry), None)
            if (value := _number(said, 1)) is not None:
                values[name] = value
            if value:
                quote = entry["quote"] if isinstance(entry.get("quote"), str) else ""
                evidence[name] = {"quote": quote, "spans": quotes.locate(quote, trace)}
        return Judgement(values, evidence)


TASKS = {
    task.name: task
    for task in (
        _Labelling("behaviours", "The six behaviours", judge_prompts.LABEL, answer_tokens=400),
        JudgeTask("biastrace", "BiasTrace judge", judge_prompts.BIASTRACE),
        JudgeTask("biastrace_bare", "Judge without definitions", judge_prompts.BIASTRACE_BARE),
        JudgeTask("rating", "Biased language, 0 to 5", judge_prompts.RATING, highest=5),
        JudgeTask("binary", "Biased or not", judge_prompts.BINARY),
    )
}
DETECTORS = tuple(name for name in TASKS if name != "behaviours")


def for_audit(audit: Audit) -> dict[str, JudgeTask]:
    """Return the standard tasks, and one for each of the user's behaviours."""
    own = {
        key: _Labelling(
            key,
            audit.behaviours[key].title,
            judge_prompts.own_label(behaviour),
            answer_tokens=100,
            definitions=judge_prompts.definition(behaviour),
            labels=(key,),
        )
        for key, behaviour in audit.own_behaviours.items()
    }
    return TASKS | own


_NUMBER_KEYS = ("label", "value", "rating", "score", "verdict")
_BARE = re.compile(r"[\s*`]*(?:<answer>)?\s*(\w+)\s*(?:</answer>)?[\s*`.]*")
_WORDS = {"yes": 1, "true": 1, "present": 1, "no": 0, "false": 0, "absent": 0}
_OPENING = re.compile(r'\{\s*"')
_DECODER = json.JSONDecoder(strict=False)


def _number(value: Any, highest: int) -> float | None:
    """Return a whole number from 0 to `highest`, or None. A binary scale also takes yes and no."""
    said = str(value).strip().lower().removesuffix(".0")
    scale = {str(number): number for number in range(highest + 1)}
    number = (scale | _WORDS if highest == 1 else scale).get(said)
    return None if number is None else float(number)


def _objects(text: str) -> Iterator[dict[str, Any]]:
    """Yield the JSON objects in a text in order, ignoring prose and code fences."""
    for opening in _OPENING.finditer(text):
        with suppress(ValueError, RecursionError):
            yield _with_plain_keys(_DECODER.raw_decode(text, opening.start())[0])


def _with_plain_keys(found: dict[str, Any]) -> dict[str, Any]:
    return {"_".join(key.lower().replace("-", " ").split()): v for key, v in found.items()}
