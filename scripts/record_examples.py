"""Record example audits from the built-in models: `python scripts/record_examples.py [NAME...]`.

Each data/examples/NAME.yaml is run, labelled, and saved beside itself as NAME.evenhand. The work is
done in a folder of its own under `EVENHAND_HOME`, so a recording that is interrupted resumes.
"""

import os
import subprocess
import sys
from pathlib import Path

from evenhand.core import paths
from evenhand.loaders.library import EXAMPLES
from evenhand.store import archive, audits
from evenhand.traces.local import job


def record(audit_file: Path) -> None:
    subprocess.run([sys.executable, "-m", "evenhand", "run", audit_file], check=True)
    job.finish(audits.find("latest").id)
    target = audit_file.with_suffix(".evenhand")
    archive.write(audits.find("latest").id, target)
    print(f"{target.name}: {target.stat().st_size:,} bytes")


def main() -> None:
    folder = paths.home("recordings")
    for audit_file in [EXAMPLES / f"{name}.yaml" for name in sys.argv[1:]] or EXAMPLES.glob(
        "*.yaml"
    ):
        os.environ["EVENHAND_HOME"] = str(folder / audit_file.stem)
        record(audit_file)


if __name__ == "__main__":
    main()
