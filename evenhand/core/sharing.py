"""Read-only mode, in which visitors can browse and nothing else."""

import os

from evenhand.core.errors import EvenhandError

VARIABLE = "EVENHAND_READ_ONLY"
PRIVATE_ADDRESSES = ("127.0.0.1", "localhost", "::1")


def read_only() -> bool:
    """Return whether this process serves a shared, read-only dashboard."""
    return os.environ.get(VARIABLE, "").lower() not in ("", "0", "false", "no")


def refuse(action: str) -> None:
    """Raise in read-only mode. Call it before spending, writing, or using a visitor's path or URL.

    `action` completes "it cannot ...", as in "start a run".
    """
    if read_only():
        raise EvenhandError(f"This dashboard is read-only, so it cannot {action}.")


def serving_on(address: str | None) -> None:
    """Switch to read-only mode unless `address` is a loopback address."""
    if address not in PRIVATE_ADDRESSES:
        os.environ[VARIABLE] = "1"
