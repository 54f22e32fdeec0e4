"""Compute the first screen's figures from the public studies: `python scripts/compute_findings.py`.

It writes data/published/findings.yaml, which holds figures and no reply.
"""

import os
import tempfile
from dataclasses import asdict

import yaml

from evenhand.core import paths
from evenhand.loaders import studies
from evenhand.report import showcase


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        # The offline rules label the traces, so that the figures need no model.
        os.environ |= {"EVENHAND_HOME": home, "EVENHAND_ENCODER": "off"}
        found = [
            showcase.computed(studies.load(name, lambda *_: None).audit)
            for name in showcase.STUDIES
        ]
    written = yaml.safe_dump(
        list(map(asdict, found)), sort_keys=False, allow_unicode=True, default_flow_style=None
    )
    target = paths.DATA / "published" / "findings.yaml"
    target.write_text(f"# Written by scripts/compute_findings.py.\n{written}", "utf-8")


if __name__ == "__main__":
    main()
