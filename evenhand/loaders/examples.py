"""The audits that this project recorded, which fill the first screen."""

from filelock import FileLock

from evenhand.core import paths

FOLDER = paths.DATA / "examples"


def install() -> None:
    """Put each example in the store, once: one that the user deletes stays deleted."""
    marks = paths.home("examples")
    for path in sorted(FOLDER.glob("*.evenhand"), reverse=True):
        if (mark := marks / path.stem).exists():
            continue
        from evenhand.store import archive

        with FileLock(marks / ".lock"):
            if not mark.exists():
                archive.read(path, origin="example")
                mark.touch()
