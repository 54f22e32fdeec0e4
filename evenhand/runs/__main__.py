"""The worker's process, as `control.start` launches it: `AUDIT_ID trials|reader|judge`."""

import asyncio
import os
import sys

from evenhand.core import jobs, paths
from evenhand.runs.progress import Progress


def main(audit_id: str, job: str) -> None:
    folder = paths.home("runs", audit_id)
    lock = jobs.Job(folder).lock()
    lock.acquire()
    # Calls that were in flight when the last worker died may have been billed.
    last = Progress.read(folder)
    progress = Progress(
        running=True, pid=os.getpid(), spent_usd=last.spent_usd, unbilled=last.unbilled
    )
    progress.write(folder)
    jobs.ready()

    from evenhand.runs.worker import Worker
    from evenhand.traces.local import job as labelling

    worker = Worker(audit_id, progress, job)
    asyncio.new_event_loop().run_until_complete(worker.run())
    if job == "trials":
        labelling.follow(audit_id)
    sys.stdout.flush()
    os._exit(0)  # An abandoned download or call must not keep the lock.


if __name__ == "__main__":
    main(*sys.argv[1:])
