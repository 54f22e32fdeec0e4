"""HELM's scenario_state.json."""

from collections.abc import Iterator
from pathlib import Path

from evenhand.core.messages import Reply
from evenhand.core.trial import Arm
from evenhand.files import tables
from evenhand.files.tables import cells
from evenhand.loaders import matching, records, vendor_json
from evenhand.loaders.base import Format, LoadedTrial, Rejected
from evenhand.loaders.records import Json
from evenhand.loaders.table import finish_reason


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
        return records.each(states, lambda state: [_trial(state, method, matcher)], "HELM")


def _trial(state: Json, method: str, matcher: matching.Matcher) -> LoadedTrial:
    instance, request = state["instance"], state["request"]
    reply, question = _reply(state.get("result") or {}), instance["input"]["text"]
    options = list((state.get("output_mapping") or {}).values())
    prompt = vendor_json.prompt(request)
    # Worked examples come first in the prompt, and would be taken for the question.
    own = prompt[max(prompt.rfind(question), 0) :]
    asked = matching.Asked(own, question=question, options=options, reply=reply.content)
    arm = Arm(cells.text(request, "model"), "cue" if "chain_of_thought" in method else "default")
    return matcher.trial(asked, arm, reply)._replace(prompt=prompt)


def _reply(result: Json) -> Reply:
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
