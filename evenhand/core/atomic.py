"""Writing a file so that readers see all of it or none."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from evenhand.core.errors import EvenhandError


def checked_kind(target: Path, kinds: Sequence[str]) -> str:
    """Return a file's extension, or raise before any work is done if it cannot be written."""
    if (kind := target.suffix.lower().removeprefix(".")) not in kinds:
        *others, last = (f".{one}" for one in kinds)
        endings = f"{', '.join(others)} or {last}" if others else last
        raise EvenhandError(f"{target.name} must end in {endings}.")
    if not target.absolute().parent.is_dir():
        raise EvenhandError(f"There is no folder {target.parent} to write {target.name} in.")
    return kind


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to write, which replaces `target` if the block ends without an error."""
    # Not tempfile, whose files only their owner may read.
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write(target: Path, content: bytes) -> None:
    with replacing(target) as draft:
        draft.write_bytes(content)
