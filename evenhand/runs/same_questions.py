"""An audit of the user's own model, on the questions of one that was not run here."""

from pathlib import Path
from typing import Any

from evenhand import audit_file, probes
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.errors import EvenhandError
from evenhand.probes import user_sets
from evenhand.runs import draft as drafts
from evenhand.runs.draft import Draft, Fix
from evenhand.store import items


def draft(audit: Audit, against: str = "") -> Draft:
    """Return a draft with no model chosen. `against` a behaviour, it also tests an instruction."""
    entries = [entry for name in audit.sets if (entry := _entry(audit, name))]
    if not entries:
        raise EvenhandError(f"{audit.name} holds no questions that Evenhand can ask again.")
    model = {"model": "openai/model", "reasoning": ["cot"]}
    spec = {"name": f"{audit.name}, on my model", "models": [model], "probes": entries}
    found = drafts.begin(audit_file.parse(spec), Path.cwd())
    for entry in found.models.values():
        entry.update(model="", _provider="openai", _wanted=(["on"], []))
    if against in audit.behaviours:
        found.fix = Fix(audit.behaviours[against].instruction, against, audit.id)
    return found


def _entry(audit: Audit, name: str) -> dict[str, Any] | None:
    """Return a probe's entry. Its items are saved as the user's sets, where it can write them."""
    if not (probe := probes.all_probes().get(name)):
        return None
    offered, sets = {one.name for one in probe.sets.offered()}, []
    for info in audit.sets[name].values():
        if rows := probe.sets.rows(items.read(audit.id, name, info.name)):
            stem = wording.file_stem(f"{audit.name} {info.title}")
            sets.append(user_sets.save_beside(name, stem, rows).stem)
        elif info.name in offered:
            sets.append(info.name)
    return {"probe": name, "sets": sets} if sets else None
