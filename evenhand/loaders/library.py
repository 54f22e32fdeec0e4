"""Where the dashboard, the commands and the API list and open audits."""

from evenhand.core import sharing
from evenhand.core.audit import Audit
from evenhand.core.errors import EvenhandError
from evenhand.loaders import examples
from evenhand.store import audits

LATEST = "latest"
"""Stands for the audit that was last run or loaded, so no audit can be renamed to it."""


def listing() -> list[Audit]:
    """Return every audit. The recorded examples are there from the first call."""
    examples.install()
    return audits.listing()


def open_audit(reference: str) -> Audit:
    """Find an audit by id, by name or as `latest`, and rescore it if a parser has changed."""
    from evenhand.ingest import refresh

    return refresh(audits.find(reference, listing()))


def rename(audit: Audit, name: str) -> Audit:
    sharing.refuse("rename an audit")
    if name.strip() in ("", LATEST):
        raise EvenhandError(f"Give it a name, other than {LATEST}, which commands use.")
    return audits.update(audit.id, name=name.strip())
