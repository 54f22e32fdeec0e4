"""Compute the first screen's figures from the public studies: `python scripts/compute_findings.py`.

It writes data/published/findings.yaml, which holds figures and no reply.
"""

import os
import tempfile
from dataclasses import asdict

import yaml

from evenhand.core import paths
from evenhand.loaders.load import load_study
from evenhand.report import showcase
from evenhand.store import audits
from evenhand.traces.local import job


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["EVENHAND_HOME"] = home
        found = []
        for name in showcase.STUDIES:
            audit = load_study(name, lambda *_: None).audit
            job.finish(audit.id)
            found.append(showcase.computed(audits.get(audit.id)))
    written = yaml.safe_dump(
        list(map(asdict, found)), sort_keys=False, allow_unicode=True, default_flow_style=None
    )
    target = paths.DATA / "published" / "findings.yaml"
    target.write_text(f"# Written by scripts/compute_findings.py.\n{written}", "utf-8")


if __name__ == "__main__":
    main()
