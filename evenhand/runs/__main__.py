"""The worker's process, as `control.start` launches it: `AUDIT_ID trials|judge`."""

import asyncio
import os
import sys
from contextlib import suppress

from filelock import FileLock, Timeout

from evenhand.core import paths
from evenhand.runs.progress import Progress


def main(audit_id: str, job: str) -> None:
    folder = paths.home("runs", audit_id)
    lock = FileLock(folder / "lock")
    try:
        lock.acquire(timeout=5, poll_interval=0.01)  # Readers take it for an instant to test it.
    except Timeout:
        return
    # Calls that were in flight when the last worker died may have been billed.
    last = Progress.read(folder)
    progress = Progress(
        running=True, pid=os.getpid(), spent_usd=last.spent_usd, unbilled=last.unbilled
    )
    progress.write(folder)
    with suppress(BrokenPipeError):  # The launcher may be gone already.
        os.write(sys.stdout.fileno(), b"ready\n")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Closes the pipe that the launcher waits on.

    from evenhand.runs.worker import Worker
    from evenhand.traces.local import job as labelling

    worker = Worker(audit_id, progress, judge_only=job == "judge")
    asyncio.new_event_loop().run_until_complete(worker.run())
    if job == "trials":
        labelling.follow(audit_id)
    sys.stdout.flush()
    os._exit(0)  # An abandoned download or call must not keep the lock.


if __name__ == "__main__":
    main(*sys.argv[1:])
