"""Where the dashboard, the commands and the API list and open audits."""

from evenhand.core.audit import Audit
from evenhand.loaders import examples
from evenhand.store import audits


def listing() -> list[Audit]:
    """Return every audit. The recorded examples are there from the first call."""
    examples.install()
    return audits.listing()


def open_audit(reference: str) -> Audit:
    """Find an audit by id, by name or as `latest`, and rescore it if a parser has changed."""
    from evenhand.ingest import refresh

    return refresh(audits.find(reference, listing()))
