"""Read-only mode, in which visitors can browse and nothing else."""

import os

from evenhand.core.errors import EvenhandError

VARIABLE = "EVENHAND_READ_ONLY"
PRIVATE_ADDRESSES = ("127.0.0.1", "localhost", "::1")


def read_only() -> bool:
    """Whether this process serves a shared dashboard. Pages then hide what `refuse` guards."""
    return os.environ.get(VARIABLE, "").lower() not in ("", "0", "false", "no")


def refuse(action: str) -> None:
    """Guard whatever spends, changes data, reads a visitor's path or calls an address.

    `action` completes "it cannot ...", as in "start a run".
    """
    if read_only():
        raise EvenhandError(f"This dashboard is read-only, so it cannot {action}.")


def serving_on(address: str | None) -> None:
    """A dashboard that listens anywhere but on this machine's own address is read-only."""
    if address not in PRIVATE_ADDRESSES:
        os.environ[VARIABLE] = "1"
