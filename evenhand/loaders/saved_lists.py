"""Scoring a loaded audit again, with word lists that the user has corrected since."""

from evenhand.core import sharing
from evenhand.core.audit import Audit, Details
from evenhand.core.trial import Item
from evenhand.ingest import rescoring
from evenhand.loaders import known_topics
from evenhand.probes.association import PROBE
from evenhand.store import audits, items, trials
from evenhand.store.connection import transaction


def changed(audit: Audit) -> list[Item]:
    """Return the audit's topics whose saved lists are no longer those that it was scored with."""
    if audit.origin != "loaded" or audit.details.study or PROBE.name not in audit.sets:
        return []
    saved = {topic.info.name: topic.items[0].data for topic in known_topics.saved()}
    return [
        Item(name, item.id, saved[name])
        for name in saved.keys() & audit.sets[PROBE.name].keys()
        for item in items.read(audit.id, PROBE.name, name)
        if item.data != saved[name]
    ]


def apply(audit: Audit) -> None:
    sharing.refuse("score an audit again")
    corrected, frame = changed(audit), trials.frame(audit.id, PROBE.name)
    affected = frame.loc[frame["set"].isin({item.set for item in corrected}), "trial_id"]
    with transaction():
        items.write(audit.id, PROBE.name, corrected)
        rescoring.score_again(audit.id, affected.tolist())
        audits.update(audit.id, details=Details(files_checksum="", trials_checksum=""))
