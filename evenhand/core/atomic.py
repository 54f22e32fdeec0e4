"""Writing a file so that readers see all of it or none."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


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
