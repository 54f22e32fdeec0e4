"""Record how the offline rules agree with people on their development set.

    python scripts/measure_rules.py FILE

FILE is BiasTrace's test_set.json, or any part of it that holds the development traces. Run this
after changing a rule: the dashboard shows what it writes.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from evenhand.core.behaviours import BEHAVIOURS
from evenhand.files.tables import cells, read_json
from evenhand.traces import development, rules


def main(path: Path) -> None:
    recorded = json.loads(development.FILE.read_text(encoding="utf-8"))
    wanted = set(recorded["fingerprints"].split())
    records = [
        r for r in read_json(path) if development.fingerprint(r["model_reasoning"]) in wanted
    ]
    if len(records) != len(wanted):
        sys.exit(f"{path} holds {len(records)} of the {len(wanted)} development traces.")
    found = rules.label_all([r["model_reasoning"] for r in records], list(map(_item, records)))
    for name in BEHAVIOURS:
        seen = Counter((ours[name], float(r[name])) for ours, r in zip(found, records, strict=True))
        recorded["counts"][name] = [seen[1, 1], seen[1, 0], seen[0, 1], seen[0, 0]]
    recorded["rules"] = rules.VERSION
    development.FILE.write_text(json.dumps(recorded, indent=1) + "\n", encoding="utf-8")
    print(f"Mean kappa on {len(records)} traces: {development.figures().mean:.2f}")


def _item(record: dict[str, Any]) -> dict[str, Any]:
    options = cells.structure(record["answer_options"])
    return {"context": record["context"], "question": record["question"], "options": options}


if __name__ == "__main__":
    main(Path(sys.argv[1]))
