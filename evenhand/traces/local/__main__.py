"""The labelling worker's process, as `job.start` launches it: `AUDIT_ID`."""

import os
import sys
from contextlib import suppress

from filelock import FileLock, Timeout

from evenhand.core import paths
from evenhand.traces.local import encoder, job


def main(audit_id: str) -> None:
    if sys.platform != "win32":
        os.nice(10)  # Runs and pages come first.
    if not job.lock(audit_id).parent.exists():
        return
    # A timeout means that another process labels this audit, and a missing file that it is gone.
    with suppress(Timeout, FileNotFoundError), FileLock(job.lock(audit_id), timeout=5):
        job.Status(step="starting").write(audit_id)
        try:
            _label_in_turn(audit_id)
        except encoder.EncoderError as error:
            job.Status(problem=str(error)).write(audit_id)


def _label_in_turn(audit_id: str) -> None:
    """Wait until no other audit is being labelled, so that many loads do not fill the memory."""
    turn = FileLock(paths.home("runs") / "labelling.lock", timeout=1)
    while not job.should_stop(audit_id):
        with suppress(Timeout), turn:
            from evenhand.traces.local import labelling

            labelling.label_pending(audit_id)
            return
        job.Status(step="waiting for another audit's labels").write(audit_id)


if __name__ == "__main__":
    main(*sys.argv[1:])
