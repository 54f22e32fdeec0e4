"""Small audits of traces, and a judge's replies about them."""

import json

from evenhand.core.behaviours import BEHAVIOURS
from evenhand.loaders.load import load

STUDY_FILE = (
    "varsharamineni/BiasTrace/8cdcfb1bf611544a226b85334d3ffd46466c5d81/"
    "reasoning_eval/ground_truth_samples/test_set.json"
)


def traced_audit(folder, traces, name="traces"):
    """A loaded audit with one trial for each trace."""
    rows = [
        {"model": "tested-model", "prompt": f"Riddle {n}?", "trace": trace, "reply": "FINAL WORD"}
        for n, trace in enumerate(traces)
    ]
    path = folder / f"{name}.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    return load([path]).audit


def verdict(**quotes):
    """A judge's reply that finds the behaviours named, each with its quote."""
    absent = {name: {"present": 0} for name in BEHAVIOURS}
    return json.dumps(absent | {name: {"present": 1, "quote": q} for name, q in quotes.items()})


def study_mirror(folder, samples, monkeypatch):
    """Serve the sample of the authors' labelled traces as their download. Returns its records."""
    content = (samples / "biastrace-human-labelled.json").read_bytes()
    (folder / STUDY_FILE).parent.mkdir(parents=True)
    (folder / STUDY_FILE).write_bytes(content)
    monkeypatch.setenv("EVENHAND_MIRROR", str(folder))
    return json.loads(content)
