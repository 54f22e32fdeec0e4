"""The labelling worker's process, as `worker.launch` starts it."""

import os
import sys
from contextlib import suppress

from evenhand.traces.local import encoder, job, labelling, worker


def main() -> None:
    if sys.platform != "win32":
        os.nice(10)  # Runs and pages come first.
    for audit_id in worker.turns(job.next_in_queue):
        with suppress(FileNotFoundError), job.claimed(audit_id):  # It may be deleted meanwhile.
            try:
                labelling.label_pending(audit_id)
            except encoder.EncoderError as error:
                job.Status(problem=str(error)).write(audit_id)


if __name__ == "__main__":
    main()
