"""The one process that labels a store's queued audits, so that many loads do not fill memory."""

import os
import sys
from pathlib import Path

from evenhand.core import jobs


def main(folder: str) -> None:
    worker = jobs.Job(Path(folder))
    lock = worker.lock()
    lock.acquire()
    jobs.ready()  # Before the slow imports, as a load is waiting for it.
    if sys.platform != "win32":
        os.nice(10)  # Runs and pages come first.

    from evenhand.traces.local import job, labelling

    while True:
        with worker.start_lock():  # So that no audit is queued for a worker that is leaving.
            if not (audit_id := job.next_in_queue()):
                lock.release()
                return
        labelling.label(audit_id)


if __name__ == "__main__":
    main(*sys.argv[1:])
