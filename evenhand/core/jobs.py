"""Jobs that outlive whoever starts them. Any process can watch or stop one, through its folder."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from evenhand.core import atomic, paths
from evenhand.core.errors import EvenhandError

OnProgress = Callable[[str, float], None]
"""Called with what is happening, in words, and the share that is done."""

_STOP_FLAGS = ("stop", "stop-now")
_BLOCK = 4096
_DETACHED: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    _DETACHED = {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}


@dataclass(frozen=True)
class Job:
    """A job runs while a process holds its lock, which is released if that process dies."""

    folder: Path

    def lock(self) -> FileLock:
        # `is_running` takes it for an instant, so wait a little.
        return FileLock(self.folder / "lock", timeout=5, poll_interval=0.01)

    def start_lock(self) -> FileLock:
        """Return the lock under which to decide whether the job needs a worker."""
        return FileLock(self.folder / "start.lock")

    def is_running(self) -> bool:
        if not (self.folder / "lock").exists():
            return False
        try:
            # Serialised, or two concurrent checks would each mistake the other for a worker.
            with FileLock(self.folder / "asking.lock"), self.lock().acquire(timeout=0):
                return False
        except Timeout:
            return True

    def launch(self, module: str, *arguments: str, environment: Mapping[str, str]) -> None:
        """Run a module as a detached worker, and wait until it calls `ready`."""
        self.clear_stop()
        with (self.folder / "log").open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": log}
            process = spawn(module, *arguments, environment=environment, **streams | _DETACHED)
        threading.Thread(target=process.wait, daemon=True).start()
        assert process.stdout
        with process.stdout:  # Read one line only: on Windows a launcher keeps the pipe open.
            if not process.stdout.readline():
                raise EvenhandError(f"The worker could not start. {log.name} may say why.")

    def stop(self, *, now: bool = False) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / _STOP_FLAGS[now]).touch()

    def stop_asked(self) -> int:
        """Return 0 for no stop, 1 to stop after the work in hand, and 2 to stop now."""
        asked = (n for n, flag in enumerate(_STOP_FLAGS, 1) if (self.folder / flag).exists())
        return max(asked, default=0)

    def clear_stop(self) -> None:
        for flag in _STOP_FLAGS:
            (self.folder / flag).unlink(missing_ok=True)

    def progress(self) -> dict[str, Any]:
        """Return the fields of the last `report`, or none if it cannot be read."""
        try:
            return json.loads((self.folder / "progress.json").read_bytes())
        except (OSError, ValueError):
            return {}

    def report(self, progress: object) -> None:
        """Write a dataclass as the job's progress. A failure is ignored, so as not to end it."""
        target = self.folder / "progress.json"
        content = json.dumps(progress, default=vars).encode().ljust(_BLOCK)
        try:
            atomic.write(target, content)
        except OSError:
            # On a full disk the old file's block is still ours, so overwrite it in place.
            with suppress(OSError), target.open("r+b") as file:
                file.write(content)
                file.truncate()


def ready() -> None:
    """Tell `Job.launch` that this worker holds its lock. What it prints then goes to the log."""
    with suppress(BrokenPipeError):  # The launcher may be gone already.
        os.write(sys.stdout.fileno(), b"ready\n")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())


def spawn(
    module: str, *arguments: str, environment: Mapping[str, str] = os.environ, **options: Any
) -> subprocess.Popen[bytes]:
    """Run a module on this process's store. `options` are those of `subprocess.Popen`."""
    # -P keeps the working folder, which may be someone else's, off the import path.
    command = [sys.executable, "-P", "-m", module, *arguments]
    home = os.fspath(paths.home())
    return subprocess.Popen(command, env={**environment, "EVENHAND_HOME": home}, **options)
