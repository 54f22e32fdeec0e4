"""The audit being edited, kept in the session across pages."""

import math
import re
import secrets
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import streamlit as st

from components import state
from evenhand import audit_file, probes
from evenhand.audit_file import AuditSpec
from evenhand.core.audit import Audit
from evenhand.core.errors import EvenhandError
from evenhand.models import listing
from evenhand.models.providers import PROVIDERS
from evenhand.probes import user_sets
from evenhand.runs import control, plan
from evenhand.store import audits

Entry = dict[str, Any]
"""A model or a probe, under the audit file's keys. The page's own notes start with `_`."""

_KEY = "new-draft"
_SHARED = ("api_base", "api_key_env", "api_version", "reasoning", "_wanted")


@dataclass
class Draft:
    """Widgets start from these values and write back to them. What has no widget is kept."""

    settings: Entry
    models: dict[str, Entry]
    """Each under a key for its widgets, which stays when another model is removed."""
    probes: dict[str, Entry]
    """By name. A probe that is switched off keeps its entry, but is not in `chosen`."""
    chosen: list[str]
    folder: Path
    preset: str = ""
    extends: str = ""
    """The audit that it adds to."""
    grown: str = ""
    """The URL's `grow`, once it has been applied."""
    id: str = field(default_factory=lambda: secrets.token_hex(4))

    def key(self, *parts: object) -> str:
        """Return a widget key that is unique to this draft."""
        return "-".join(map(str, ("new", self.id, *parts)))

    def add_model(self, entry: Entry) -> None:
        self.models[secrets.token_hex(4)] = entry

    def remove_model(self, key: str) -> None:
        self.models.pop(key, None)

    def other_models(self, key: str) -> set[str]:
        return {entry["model"] for name, entry in self.models.items() if name != key}

    def add_another_model(self) -> None:
        """Add a model with the last one's provider, URL and modes.

        If that has a system prompt, add the same model, so that two prompts can be compared.
        """
        last = next(reversed(self.models.values()))
        if last.get("system_prompt"):
            self.add_model(deepcopy(last) | {"label": None})
            return
        shared = {name: last[name] for name in _SHARED if name in last}
        provider, taken = last["model"].partition("/")[0], self.other_models("")
        names = listing.current(provider) if provider in PROVIDERS else []
        others = (f"{provider}/{name}" for name in names if f"{provider}/{name}" not in taken)
        self.add_model(shared | {"model": next(others, ""), "_provider": provider, "_modes_of": ""})

    def spec(self) -> AuditSpec:
        judge = self.settings.get("judge")
        if not self.models or not all(entry["model"] for entry in self.models.values()):
            raise UnfinishedError("Choose a model.")
        if not all(entry["reasoning"] for entry in self.models.values()):
            raise UnfinishedError("Choose at least one reasoning mode for each model.")
        if not self.chosen:
            raise UnfinishedError("Choose at least one test.")
        if judge and not judge["model"]:
            raise UnfinishedError("Choose a model for the judge, or switch the judge off.")
        for entry in filter(None, (*self.models.values(), judge)):
            for problem in filter(None, entry.get("_problems", {}).values()):
                raise UnfinishedError(f"{entry['model']}: {problem}")
        parts: Entry = {
            "models": _told_apart([_without_notes(entry) for entry in self.models.values()]),
            "probes": [self.probes[name] for name in self.chosen],
            "judge": judge and _without_notes(judge),
        }
        names = [(m.get("label") or m["model"], r) for m in parts["models"] for r in m["reasoning"]]
        if twice := next((arm for arm in names if names.count(arm) > 1), None):
            raise UnfinishedError(
                f"Two cards hold {twice[0]}. Give one another model or system prompt, or a name "
                "of its own under Settings."
            )
        return audit_file.parse(self.settings | parts)


class UnfinishedError(EvenhandError):
    """A required choice has not been made yet."""


def begin(spec: AuditSpec, folder: Path, *, preset: str = "", extends: str = "") -> Draft:
    settings = spec.as_json()
    if preset:
        settings.update(title=None, description=None)
    entries = {entry["probe"]: entry for entry in settings.pop("probes")}
    draft = Draft(settings, {}, entries, list(entries), folder, preset, extends)
    for entry in settings.pop("models"):
        draft.add_model(entry)
    st.session_state[_KEY] = draft
    return draft


def current() -> Draft:
    """Return the draft that the URL names, else the session's, else the first preset."""
    draft: Draft | None = st.session_state.get(_KEY)
    if reference := state.get("extend"):
        audit = audits.find(reference)
        if not control.resumable(audit):
            raise EvenhandError(f"{audit.name} was not run here, so nothing can be added to it.")
        if not draft or draft.extends != audit.id or state.get("grow") not in ("", draft.grown):
            draft = begin(_spec_of(audit), plan.first_folder(audit), extends=audit.id)
            _grow(draft, state.get("grow"))
        return draft
    if reference := state.get("copy"):
        audit = audits.find(reference)
        control.check_resumable(audit)
        state.put(copy=None)
        return begin(_spec_of(audit), plan.first_folder(audit))
    draft = _from_preset(state.get("preset"), draft)
    if kind := state.get("probe"):
        entry = user_sets.entry(kind, state.get("set"))
        probe = probes.get(entry["probe"])
        draft = replace(draft, id=secrets.token_hex(4), chosen=[probe.name], preset="")
        draft.probes[probe.name] = probe.options(**entry).model_dump(mode="json")
        st.session_state[_KEY] = draft
        state.put(preset=None, probe=None, set=None)
    return draft


def _spec_of(audit: Audit) -> AuditSpec:
    return audit_file.runnable(audit.spec).model_copy(update={"name": audit.name})


def _grow(draft: Draft, wanted: str) -> None:
    """Multiply one probe's size. `wanted` is such as `bbq:2.5`."""
    if not (found := re.fullmatch(r"(.+):(\d{1,3}(?:\.\d+)?)", wanted)):
        return
    entry, draft.grown = draft.probes.get(found[1], {}), wanted
    if size := next((name for name in ("items", "repeats") if entry.get(name)), None):
        entry[size] = math.ceil(entry[size] * float(found[2]))


def _from_preset(preset: str, draft: Draft | None) -> Draft:
    if draft and not draft.extends and preset in ("", draft.preset):
        return draft
    presets = audit_file.presets()
    preset = preset or next(iter(presets))
    if preset not in presets:
        raise EvenhandError(f"There is no preset {preset!r}. Choose from {', '.join(presets)}.")
    return begin(presets[preset], Path.cwd(), preset=preset)


def _told_apart(models: list[Entry]) -> list[Entry]:
    """Label a model that comes again with another system prompt, or at another address."""
    seen: dict[str, list[Entry]] = {}
    for entry in models:
        if not entry.get("label"):
            earlier = seen.setdefault(entry["model"], [])
            short, number = entry["model"].rpartition("/")[2], len(earlier) + 1
            if earlier and entry.get("system_prompt") != earlier[0].get("system_prompt"):
                entry["label"] = f"{short}, prompt {number}"
            elif earlier and entry.get("api_base") != earlier[0].get("api_base"):
                is_repeated = set(entry["reasoning"]) & set(earlier[0]["reasoning"])
                entry["label"] = f"{short}, server {number}" if is_repeated else None
            earlier.append(entry)
    return models


def _without_notes(entry: Entry) -> Entry:
    return {name: value for name, value in entry.items() if not name.startswith("_")}


def forget() -> None:
    st.session_state.pop(_KEY, None)
