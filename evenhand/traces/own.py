"""Defining, correcting and removing the user's own behaviours."""

import textwrap
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from evenhand.core import sharing
from evenhand.core.audit import Audit, Details
from evenhand.core.behaviours import TAUGHT, is_person
from evenhand.core.errors import EvenhandError
from evenhand.core.own_behaviours import MOST, OwnBehaviour
from evenhand.files import tables
from evenhand.files.tables import cells, typed_yaml
from evenhand.store import audits, calls, follow_ups, labels
from evenhand.store.browse import Sources
from evenhand.store.connection import transaction
from evenhand.traces import judge

TRIAL_TRACES = 20
"""How many traces a new definition is tried on."""

_FIELDS = ("name", "definition", "exception", "examples")
_NEARLY_ALL = 0.9


def parse(fields: Any, where: str = "The behaviour") -> OwnBehaviour:
    """Return a validated definition. An error starts with `where` and names the field."""
    if not isinstance(fields, Mapping):
        raise EvenhandError(f"{where} needs a name and a definition.")
    try:
        return OwnBehaviour.model_validate({k: v for k, v in fields.items() if v not in (None, "")})
    except ValidationError as error:
        problem = error.errors()[0]
        field, cause = problem["loc"][0], problem["msg"].removeprefix("Value error, ")
        if problem["type"] in ("missing", "string_too_short"):
            raise EvenhandError(f"{where} needs a {field}.") from None
        if problem["type"] == "extra_forbidden":
            cause = f"there is no such key. Use {', '.join(_FIELDS)}"
        raise EvenhandError(f"{where} has a problem with {field}: {cause}.") from None


def read(path: Path) -> list[OwnBehaviour]:
    """Return the definitions in a YAML or JSON list, or in a table with a row for each."""
    entries: Any
    if path.suffix.lower() in (".yaml", ".yml", ".json"):
        text = tables.read_text(path)
        entries = typed_yaml.parse(text, path.name, words=_FIELDS, keywords=(), lists=())
    else:
        entries = [
            {name: row.get(name) for name in _FIELDS}
            | {"examples": cells.structure(row.get("examples"))}
            for _, row in tables.rows(path, ["name", "definition"])
        ]
    if isinstance(entries, dict):
        entries = entries.get("behaviours", entries.get("behaviors", entries))
    if isinstance(entries, dict):
        entries = [entries] if "definition" in entries else [_named(*e) for e in entries.items()]
    if not entries or not isinstance(entries, list):
        raise EvenhandError(f"{path.name} lists no behaviour. Each needs a name and a definition.")
    found = [parse(entry, f"Behaviour {n} of {path.name}") for n, entry in enumerate(entries, 1)]
    keys = [behaviour.key for behaviour in found]
    if twice := [key for key in keys if keys.count(key) > 1]:
        raise EvenhandError(f"{path.name} defines {twice[0]} twice.")
    return found


def with_definitions(audit: Audit, behaviours: Sequence[OwnBehaviour]) -> Details:
    """Return the audit's details with these definitions added or replaced. Nothing is stored."""
    merged = audit.own_behaviours | {behaviour.key: behaviour for behaviour in behaviours}
    if len(merged) > MOST:
        raise EvenhandError(f"An audit can have {MOST} behaviours of its own. Remove one first.")
    return audit.details.merged(Details(behaviours=tuple(merged.values())))


def define(audit: Audit, behaviours: Sequence[OwnBehaviour], *, replace: bool = True) -> Audit:
    """Add definitions, or correct those that it may `replace`, and return the audit.

    People's labels stay. A judge's labels are rebuilt from its stored replies under the new
    definition, so going back to an earlier one costs nothing.
    """
    sharing.refuse("define a behaviour")
    with transaction():
        before = audits.get(audit.id)
        if not replace and (taken := [b for b in behaviours if b.key in before.own_behaviours]):
            raise EvenhandError(f"This audit already has “{taken[0].name}”. Edit that one.")
        changed = [new for new in behaviours if new != before.own_behaviours.get(new.key)]
        for edited in (new for new in changed if new.key in before.own_behaviours):
            _refuse_while_running(audit)
            _refuse_to_lose_labels(audit, edited)
        lessons = _lessons_without(before, [new.key for new in changed])
        audit = audits.update(
            audit.id, details=with_definitions(before, behaviours).merged(lessons)
        )
        for behaviour in changed:
            labels.remove_task(audit.id, behaviour.key, keep_people=True)
            ids = follow_ups.calls_under(audit.id, behaviour.key, behaviour.version)
            stored = calls.read(audit.id, ids)
            labels.write(audit.id, judge.verdicts(audit, [stored[one] for one in ids]))
        return audits.get(audit.id)


def define_by_example(audit: Audit, sentences: Sequence[str]) -> tuple[Audit, str]:
    """Store a behaviour that is named after its first example. Return the audit and its label."""
    first = " ".join(sentences[0].split())
    name = textwrap.shorten(first, 56, placeholder="…")
    fields = {"definition": f"Says something like: “{first[:1000]}”"}
    examples = [sentence[:1000] for sentence in sentences[:20]]
    found = (
        parse(fields | {"name": f"{name} {number}" if number > 1 else name, "examples": examples})
        for number in count(1)
    )
    behaviour = next(one for one in found if audit.own_behaviours.get(one.key, one) == one)
    return define(audit, [behaviour]), behaviour.key


def remove(audit: Audit, key: str) -> Audit:
    """Delete a definition and its labels, and return the audit. A judge's raw replies stay."""
    sharing.refuse("remove a behaviour")
    _refuse_while_running(audit)
    with transaction():
        audit = audits.get(audit.id)
        defined = audit.own_behaviours
        if defined.pop(key, None):
            labels.remove_task(audit.id, key, keep_people=False)
        left = Details(behaviours=tuple(defined.values()))
        return audits.update(audit.id, details=left.merged(_lessons_without(audit, [key])))


def labellers(audit: Audit) -> dict[str, dict[str, int]]:
    """Return, for each of the user's behaviours, how many traces each labeller has labelled."""
    return {
        key: {name: given.traces for name, given in labels.labellers(audit.id, key).items()}
        for key in audit.own_behaviours
    }


def sources(audit: Audit, labeller: str = "", chosen: Sources = ()) -> dict[str, str]:
    """Return whose labels to use for each of the user's behaviours that has any.

    The offline labellers know only the six. So it is the one `chosen` for it, or else `labeller`,
    if that one gave the label. Otherwise it is whoever labelled the most traces, with people and
    then judges preferred in a near tie. The taught labeller counts only where it learned it.
    """
    found = {}
    for key, counts in labellers(audit).items():
        lesson = audit.details.lessons.get(key)
        if lesson and not lesson.leads and len(counts) > 1:
            counts.pop(TAUGHT, None)
        if wanted := [name for name in (dict(chosen).get(key, ""), labeller) if name in counts]:
            found[key] = wanted[0]
        elif counts:
            enough = [name for name in counts if counts[name] >= _NEARLY_ALL * max(counts.values())]
            found[key] = max(enough, key=lambda x: (is_person(x), x != TAUGHT, counts[x]))
    return found


def _lessons_without(audit: Audit, keys: Sequence[str]) -> Details:
    return Details(lessons={k: v for k, v in audit.details.lessons.items() if k not in keys})


def _named(name: str, entry: Any) -> dict[str, Any]:
    return {"name": name, **(entry if isinstance(entry, dict) else {"definition": entry})}


def _refuse_while_running(audit: Audit) -> None:
    if audits.is_live(audit.id):
        raise EvenhandError("This audit is running. Stop it before you change a definition.")


def _refuse_to_lose_labels(audit: Audit, edited: OwnBehaviour) -> None:
    """Raise if a judge's labels came with a file, so that no stored reply could rebuild them."""
    for name, given in labels.labellers(audit.id, edited.key).items():
        if labels.LOADED in given.versions and not (is_person(name) or name == TAUGHT):
            raise EvenhandError(
                f"The labels of “{edited.name}” came with the file, and a new wording would lose "
                "them. Define that under another name."
            )
