"""What Evenhand's workers share: they outlive their launcher, and hold a lock while they live."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

DETACHED: dict[str, Any] = {"start_new_session": True}
"""The arguments of `subprocess.Popen` with which a process outlives this one."""
if sys.platform == "win32":
    DETACHED = {"creationflags": subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP}


def is_held(lock: Path) -> bool:
    """Return whether a process holds a lock file, which is released if the process dies."""
    if not lock.exists():
        return False
    try:
        # Serialised, or two concurrent checks would each mistake the other for a worker.
        with FileLock(lock.with_name("asking.lock")), FileLock(lock, timeout=0):
            return False
    except Timeout:
        return True
