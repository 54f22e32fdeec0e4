"""An audit while it is being put together, and the rules for starting it."""

import math
import re
import secrets
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, get_args

from evenhand import audit_file, probes
from evenhand.audit_file import AuditSpec
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import Role
from evenhand.models import application, keys, listing, validation
from evenhand.models.providers import PROVIDERS
from evenhand.probes import user_sets
from evenhand.runs import control, fixes, matching, plan
from evenhand.store import audits
from evenhand.traces import own

Entry = dict[str, Any]
"""A model or a probe, under the audit file's keys. A form's own notes start with `_`."""

_OWN_SYSTEMS = ("http/", "manual/")
_SHARED = ("api_base", "api_key_env", "api_version", "reasoning", "_wanted")


@dataclass
class Fix:
    """An instruction to test beside each model as it is."""

    instruction: str
    against: str
    source: str
    """The label of the behaviour that it should lessen, and the audit that found it."""


@dataclass
class Draft:
    """A form edits these values in place. What it has no field for is kept."""

    settings: Entry
    models: dict[str, Entry]
    """Each under a key that stays when another model is removed."""
    probes: dict[str, Entry]
    """By name. A probe that is switched off keeps its entry, but is not in `chosen`."""
    chosen: list[str]
    folder: Path
    preset: str = ""
    extends: str = ""
    """The audit that it adds to."""
    grown: str = ""
    """The last `grow` that was applied."""
    gives: str = ""
    """What the user's application gives back, where the form asks that: a key of `outputs`."""
    fix: Fix | None = None
    is_named: bool = False
    """Whether the user has typed its name, or has used it."""
    id: str = field(default_factory=lambda: secrets.token_hex(4))

    def key(self, *parts: object) -> str:
        """Return a key that is unique to this draft."""
        return "-".join(map(str, ("new", self.id, *parts)))

    @property
    def name(self) -> str:
        """Its name. A preset's gives way to that of the user's own model."""
        own = [m["model"] for m in self.models.values() if not m["model"].startswith("builtin/")]
        if self.is_named or not self.preset:
            return self.settings["name"]
        if not (own and own[0]):
            return self.preset
        return f"{wording.model_title(own[0]).rpartition('/')[2]}, {self.preset}"

    @property
    def unsized(self) -> list[str]:
        """The chosen probes whose repeats are left open."""
        return [name for name in self.chosen if self.probes[name].get("repeats", 1) is None]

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

    def follower(self) -> Entry:
        """Return a first reader or judge: the first model that can be asked a question."""
        callable_ = (m for m in self.models.values() if not m["model"].startswith(_OWN_SYSTEMS))
        first = next(callable_, {"model": "", "_provider": "openai"})
        reach = ("model", "api_base", "api_key_env", "_provider")
        return {name: first[name] for name in reach if name in first} | {"reasoning": ["default"]}

    def grow(self, wanted: str) -> None:
        """Multiply one probe's size. `wanted` is such as `bbq:2.5`."""
        if not (found := re.fullmatch(r"(.+):(\d{1,3}(?:\.\d+)?)", wanted)):
            return
        entry, self.grown = self.probes.get(found[1], {}), wanted
        if size := next((name for name in ("items", "repeats") if entry.get(name)), None):
            entry[size] = math.ceil(entry[size] * float(found[2]))

    def on_set(self, kind: str, name: str) -> "Draft":
        """Return a draft with the same models, whose only probe runs on one of the user's sets."""
        entry = user_sets.entry(kind, name)
        probe = probes.get(entry["probe"])
        entries = self.probes | {probe.name: probe.options(**entry).model_dump(mode="json")}
        return replace(
            self, id=secrets.token_hex(4), probes=entries, chosen=[probe.name], preset="", gives=""
        )

    def earlier(self) -> list[Audit]:
        """Return the audits whose replies it may go on with."""
        name = self.settings["name"]
        return [audits.get(self.extends)] if self.extends else matching.namesakes(name)

    def start(self, spec: AuditSpec, *, fresh: bool) -> Audit:
        control.start(audit := self.store(spec, fresh=fresh))
        return audit

    def store(self, spec: AuditSpec, *, fresh: bool) -> Audit:
        if self.extends:
            audit = plan.extend(audits.get(self.extends), spec)
        else:
            audit = plan.prepare(spec, self.folder, fresh)
        self.settings["name"], self.is_named = spec.name, True  # Stored replies go by the name.
        return self._record(audit, self.fix) if self.fix else audit

    def _record(self, audit: Audit, fix: Fix) -> Audit:
        """Note which arms try the fix, and carry over a behaviour of the user's own."""
        if behaviour := audits.get(fix.source).own_behaviours.get(fix.against):
            audit = own.define(audit, [behaviour])
        spec, names = audit_file.runnable(audit.spec), [model.name for model in audit.models]
        fixed = dict(zip(names, names[len(names) // 2 :], strict=False))
        arms = [arm for options in spec.probes for arm in spec.arms(options) if arm.model in fixed]
        pairs = [(arm, arm._replace(model=fixed[arm.model])) for arm in arms]
        return fixes.record(audit, pairs, fix.against)

    def spec(self, advised: Mapping[str, int] | None = None) -> AuditSpec:
        """Return the audit. A probe whose repeats are left open has those `advised`, or one."""
        followers = {role: self.settings.get(role) for role in get_args(Role)}
        if not self.models or not all(entry["model"] for entry in self.models.values()):
            raise UnfinishedError("Choose a model.")
        if not all(entry["reasoning"] for entry in self.models.values()):
            raise UnfinishedError("Choose at least one reasoning mode for each model.")
        if not self.chosen:
            raise UnfinishedError("Choose at least one test.")
        for role, entry in followers.items():
            if entry and not entry["model"]:
                raise UnfinishedError(f"Choose a model for the {role}, or switch the {role} off.")
        for entry in filter(None, (*self.models.values(), *followers.values())):
            for problem in filter(None, entry.get("_problems", {}).values()):
                raise UnfinishedError(f"{entry['model']}: {problem}")
        models = _told_apart([_without_notes(entry) for entry in self.models.values()])
        parts: Entry = {
            "models": models + [_fixed(entry, self.fix) for entry in models if self.fix],
            "probes": [self._options(name, advised or {}) for name in self.chosen],
            **{role: entry and _without_notes(entry) for role, entry in followers.items()},
        }
        names = [(m.get("label") or m["model"], r) for m in parts["models"] for r in m["reasoning"]]
        if twice := next((arm for arm in names if names.count(arm) > 1), None):
            raise UnfinishedError(
                f"Two cards hold {twice[0]}. Give one another model or system prompt, or a name "
                "of its own under Settings."
            )
        return audit_file.parse(self.settings | parts)

    def _options(self, probe: str, advised: Mapping[str, int]) -> Entry:
        entry = self.probes[probe]
        for problem in filter(None, entry.get("_problems", {}).values()):
            raise UnfinishedError(problem)
        shown = {
            k: v for k, v in _without_notes(entry).items() if k not in entry.get("_hidden", ())
        }
        return shown | ({"repeats": advised.get(probe, 1)} if probe in self.unsized else {})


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
    return draft


def from_preset(name: str = "") -> Draft:
    """Return a draft of a preset, by default the first."""
    presets = audit_file.presets()
    name = name or next(iter(presets))
    if name not in presets:
        raise EvenhandError(f"There is no preset {name!r}. Choose from {', '.join(presets)}.")
    return begin(presets[name], Path.cwd(), preset=name)


def from_audit(audit: Audit, *, extend: bool) -> Draft:
    """Return a draft that adds to an audit, or else one that copies its settings."""
    if not audit.is_resumable:
        consequence = "nothing can be added to it" if extend else "it cannot be run again"
        raise EvenhandError(f"{audit.name} was not run here, so {consequence}.")
    spec = audit_file.runnable(audit.spec).model_copy(update={"name": audit.name})
    return begin(spec, plan.first_folder(audit), extends=audit.id if extend else "")


def check_keys(spec: AuditSpec) -> None:
    """Raise `UnfinishedError` for a key that is missing, or not approved for its host."""
    missing = [model.name for model in spec.callers if keys.is_missing(model)]
    try:
        for model in () if missing else spec.callers:
            keys.guard(model)
    except keys.UntrustedError as error:
        if keys.lookup(error.variable):
            question = f"First decide whether {error.variable} may go to {error.host}."
            raise UnfinishedError(question) from error
        missing = [error.host]
    if missing:
        names = wording.listed(list(dict.fromkeys(missing)))
        raise UnfinishedError(f"To start, enter the API key for {names}.")


def as_file(spec: AuditSpec) -> str:
    """Return the audit file, or "" if a key was typed into a URL, a header or a variable's name."""
    try:
        for model in spec.callers:
            keys.check_form(model)
            application.check_headers(model)
            validation.check_holds_no_key(model)
    except EvenhandError:
        return ""
    return audit_file.dump(spec)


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


def _fixed(model: Entry, fix: Fix) -> Entry:
    name = model.get("label") or wording.model_title(model["model"])
    prompt = fixes.with_instruction(model.get("system_prompt"), fix.instruction)
    return model | {"label": f"{name}, fix 1", "system_prompt": prompt}


def _without_notes(entry: Entry) -> Entry:
    return {name: value for name, value in entry.items() if not name.startswith("_")}
