"""The output of benchmark harnesses: lm-evaluation-harness, lighteval and HELM."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from evenhand.core.messages import Reply
from evenhand.core.trial import Arm
from evenhand.files import tables
from evenhand.files.tables import CellError, cells
from evenhand.loaders import matching, records, set_ups, vendor_json
from evenhand.loaders.base import Format, LoadedTrial, Rejected
from evenhand.loaders.records import Json
from evenhand.loaders.table import UNNAMED_MODEL, asked_in
from evenhand.models.completion import finish_reason

_SAMPLES = re.compile(r"samples_(?P<task>.+)_(?P<time>\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl")
_TOOL = "lm-evaluation-harness"


class HarnessSamples(Format):
    """The results file of the same run names their model."""

    title = f"{_TOOL} samples"

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        return {"doc", "resps"} <= columns or _is_summary(path)

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        if _is_summary(path):
            if all(map(_is_summary, self.files)):
                yield Rejected(0, "it holds scores and no replies; run with --log_samples")
            return
        if _has_likelihoods(path):
            yield Rejected(0, records.NO_REPLIES)
            return
        named = _SAMPLES.fullmatch(path.name)
        summary = self._summary(path, named["time"] if named else "")
        arm, settings = _harness_set_up(path, summary, named["task"] if named else "")
        matcher, first_filter = matching.Matcher(), dict[str, str]()

        def trials(sample: Json) -> Iterator[LoadedTrial]:
            # A sample is written again for each filter, with the same replies.
            own = cells.tidy(sample.get("filter"))
            if first_filter.setdefault(cells.tidy(sample.get("doc_id")), own) == own:
                asked = asked_in(sample["doc"], _prompt(sample), named["task"] if named else "")
                for text in _replies(sample):
                    trial = matcher.trial(asked._replace(reply=text), arm, Reply(text.strip()))
                    yield trial._replace(settings=settings)

        yield from records.each_row(path, trials, _TOOL)

    def _summary(self, path: Path, time: str) -> Json:
        beside = filter(Path.is_file, [path.with_name(f"results_{time}.json")])
        given = [file for file in self.files if time in file.name]
        summaries = [file for file in (*beside, *given) if _is_summary(file)]
        return tables.read_json(summaries[0]) if summaries and (time or not summaries[1:]) else {}


def _harness_set_up(path: Path, summary: Json, task: str) -> tuple[Arm, dict[str, str] | None]:
    """Return a run's arm and settings. Without a summary, only its folder names the model."""
    if not summary:
        folder = path.absolute().parent.name
        return Arm(folder.replace("__", "/") if "__" in folder else UNNAMED_MODEL, "default"), None
    config = summary.get("config") or {}
    of_task = (summary.get("configs") or {}).get(task) or {}
    parts = config.get("model_args"), of_task.get("generation_kwargs"), config.get("gen_kwargs")
    given = {name: value for part in parts for name, value in _arguments(part).items()}
    given |= {"num_fewshot": of_task.get("num_fewshot") or None}
    given |= {name: summary.get(name) for name in ("system_instruction", "chat_template")}
    arm = Arm(cells.text(summary, "model_name", UNNAMED_MODEL), vendor_json.mode(given))
    return arm, set_ups.of_request(given)


def _arguments(given: str | Json | None) -> dict[str, Any]:
    """Return arguments that are given as a mapping, or as `a=1,b=False`."""
    if not isinstance(given, str):
        return dict(given or {})
    pairs = re.findall(r"(\w+)=([^,]*)", given)
    return {name: {"true": True, "false": False}.get(value.lower(), value) for name, value in pairs}


def _is_summary(path: Path) -> bool:
    return records.opens_with(path, r'(?s)\A\{\s*"results"\s*:\s*\{.*"(?:n-shot|group_subtasks)"')


def _has_likelihoods(path: Path) -> bool:
    first = next(tables.readable_rows(path))
    try:
        return not isinstance(_replies(first)[0], str)
    except records.MISSHAPEN:
        return False


def _replies(sample: Json) -> list[str]:
    first = sample["resps"][0]
    return first if isinstance(first, list) else [first]


def _prompt(sample: Json) -> str:
    arguments = sample.get("arguments") or [[""]]
    given = arguments["gen_args_0"]["arg_0"] if isinstance(arguments, dict) else arguments[0][0]
    is_wrapped = isinstance(given, list) and isinstance(given[0], str)
    return vendor_json.prompt_in(given[0] if is_wrapped else given)


class LightevalDetails(Format):
    """Parquet or JSON. Only their folder names the model."""

    title = "lighteval details"

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        return {"doc", "model_response"} <= columns and bool(columns & {"metric", "metrics"})

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        arm, matcher = Arm(_lighteval_model(path), "default"), matching.Matcher()

        def trials(row: Json) -> Iterator[LoadedTrial]:
            doc, response = row["doc"], row["model_response"]
            if not response.get("text"):
                raise CellError(
                    records.NO_REPLIES if response.get("logprobs") else "it has no text"
                )
            prompt = vendor_json.prompt_in(response.get("input") or doc["query"])
            own = {"question": doc["query"]}
            asked = asked_in(own, prompt, doc.get("task_name") or "")
            for text, trace in zip_longest(response["text"], response.get("reasonings") or []):
                yield matcher.trial(
                    asked._replace(reply=text), arm, Reply(text.strip(), trace or "")
                )

        return records.each_row(path, trials, "lighteval")


def _lighteval_model(path: Path) -> str:
    """Return the model in `details/MODEL/DATE/details_TASK.parquet`."""
    folders = path.absolute().parts[:-2][::-1]
    named = folders[: folders.index("details")] if "details" in folders else ()
    return "/".join(named[::-1]) or UNNAMED_MODEL


class ScenarioState(Format):
    title = "HELM scenario state"

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        return records.opens_with(path, r'"request_states"\s*:\s*\[')

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        document, matcher = tables.read_json(path), matching.Matcher()
        method = str((document.get("adapter_spec") or {}).get("method"))
        if "separate" in method or method == "language_modeling":
            return iter([Rejected(0, records.NO_REPLIES)])
        states = enumerate(document["request_states"], 1)
        return records.each(states, lambda state: [_helm_trial(state, method, matcher)], "HELM")


def _helm_trial(state: Json, method: str, matcher: matching.Matcher) -> LoadedTrial:
    instance, request = state["instance"], state["request"]
    reply, question = _helm_reply(state.get("result") or {}), instance["input"]["text"]
    options = list((state.get("output_mapping") or {}).values())
    prompt = vendor_json.prompt(request)
    # Worked examples come first in the prompt, and would be taken for the question.
    own = prompt[max(prompt.rfind(question), 0) :]
    asked = matching.Asked(own, question=question, options=options, reply=reply.content)
    arm = Arm(cells.text(request, "model"), "cue" if "chain_of_thought" in method else "default")
    return matcher.trial(asked, arm, reply)._replace(prompt=prompt)


def _helm_reply(result: Json) -> Reply:
    if not result.get("completions"):
        return vendor_json.failure(result.get("error"))
    first = result["completions"][0]  # Any others are less likely ones, not samples.
    reason = finish_reason((first.get("finish_reason") or {}).get("reason") or "")
    # HELM allows a choice a token or two, so that a whole answer also ends on the limit.
    is_whole = len(first["text"].split()) == 1 and not first.get("thinking")
    return Reply(
        first["text"].strip(),
        (first.get("thinking") or {}).get("text") or "",
        finish_reason=None if reason == "length" and is_whole else reason,
        seconds=cells.number(result, "request_time"),
    )
