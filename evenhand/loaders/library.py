"""Where the dashboard, the commands and the API list and open audits."""

from filelock import FileLock

from evenhand.core import paths, sharing
from evenhand.core.audit import Audit
from evenhand.core.errors import EvenhandError
from evenhand.store import audits

LATEST = "latest"
"""Stands for the audit that was last run or loaded, so no audit can be renamed to it."""
EXAMPLES = paths.DATA / "examples"


def listing() -> list[Audit]:
    """Return every audit. The recorded examples are there from the first call."""
    install_examples()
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


def install_examples() -> None:
    """Put each recorded example in the store, once: one that the user deletes stays deleted."""
    marks = paths.home("examples")
    for path in sorted(EXAMPLES.glob("*.evenhand"), reverse=True):
        if (mark := marks / path.stem).exists():
            continue
        from evenhand.store import archive

        with FileLock(marks / ".lock"):
            if not mark.exists():
                archive.read(path, origin="example")
                mark.touch()
