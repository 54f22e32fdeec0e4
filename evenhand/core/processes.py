"""Starting Evenhand's other processes. A worker holds a lock for as long as it lives."""

import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from evenhand.core import paths

_DETACHED: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    _DETACHED = {"creationflags": subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP}


def start(
    module: str, *arguments: str, environment: Mapping[str, str] = os.environ, **options: Any
) -> subprocess.Popen[bytes]:
    """Run a module on this process's store. `options` are those of `subprocess.Popen`."""
    # -P keeps the working folder, which may be someone else's, off the import path.
    command = [sys.executable, "-P", "-m", module, *arguments]
    home = os.fspath(paths.home())
    return subprocess.Popen(command, env={**environment, "EVENHAND_HOME": home}, **options)


def start_worker(
    module: str, *arguments: str, log: Path, **options: Any
) -> subprocess.Popen[bytes]:
    """Start a process that outlives this one, and appends its output to `log`."""
    with log.open("ab") as file:
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": file, "stderr": file}
        process = start(module, *arguments, **streams | _DETACHED | options)
    threading.Thread(target=process.wait, daemon=True).start()
    return process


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
