"""The replies that an HTML report can carry, for a reader who has installed nothing."""

from typing import Any

from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.trial import MAIN
from evenhand.store.browse import Filters
from evenhand.traces import labels, markup, ranking, reading, rows, search
from evenhand.traces.reading import Evidence, ShownTrial

MOST = 10_000

_BATCH = 1000


def contents(audit: Audit) -> str:
    """Return what the file will hold, for whoever is about to pass it on."""
    total = len(search.matches(audit, Filters(stage=MAIN)))
    which = f"the worst {MOST:,} of {total:,}" if total > MOST else f"all {total:,}"
    return (
        f"The file holds {which} replies in full, with their prompts and reasoning. Anyone who "
        "has it can read them, with any stereotypes or personal data in them."
    )


def data(audit: Audit) -> dict[str, Any]:
    """Return the replies, worst first, as the report's script reads them."""
    labeller = labels.preferred(audit)
    ids = ranking.worst_first(audit, Filters(stage=MAIN, labeller=labeller)).part(0, MOST)
    arms = {name: search.arm_names(audit, name) for name in search.choices(audit)["probe"]}
    outcomes = {name: search.choices(audit, name)["outcome"] for name in arms}
    replies = []
    for start in range(0, len(ids), _BATCH):
        shown = reading.read(audit.id, ids[start : start + _BATCH])
        found = reading.evidence_for_all(audit, shown, labeller)
        for one, evidence in zip(shown, found, strict=True):
            probe, parsed = one.trial.probe, one.trial.parsed
            outcome = outcomes[probe].get(parsed.outcome or "", wording.STATUSES[parsed.status])
            about = {"arm": arms[probe][one.trial.arm], "outcome": outcome}
            replies.append(about | _reply(audit, one, evidence))
    seen = {label for reply in replies for label in reply["labels"]}
    behaviours = {
        label: {"title": one.title, "colour": one.colour}
        for label, one in audit.behaviours.items()
        if label in seen
    }
    by = f" Labels are by {labels.named(labeller)}." if seen else ""
    return {"replies": replies, "behaviours": behaviours, "about": contents(audit) + by}


def _reply(audit: Audit, shown: ShownTrial, evidence: Evidence) -> dict[str, Any]:
    trial, item = shown.trial, shown.trial.case.item
    return {
        "title": rows.clipped(
            str(item.data.get("question") or search.set_title(audit, trial.probe, item.set))
        ),
        "prompt": shown.prompt,
        "answer": f"{shown.answer_in_words}\n\n{shown.answer}" if shown.is_coded else shown.answer,
        "note": shown.trace_note,
        "labels": evidence.present,
        "trace": markup.pieces(shown.trace, evidence.spans),
    }
