"""The local labeller's training data: data/labels, joined to the public traces that it names."""

import csv
import hashlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from evenhand.core import paths
from evenhand.core.behaviours import BEHAVIOURS, HUMAN
from evenhand.files import downloads
from evenhand.loaders.load import load
from evenhand.store import labels
from evenhand.traces import material
from evenhand.traces.local import encoder, features, sentences, vectors
from evenhand.traces.local.features import Array, Features

FOLDER = paths.DATA / "labels"
THINKING = paths.DATA / "examples" / "thinking.evenhand"
BY_SENTENCE = [name for name in BEHAVIOURS if name != "overthinking"]
UNSEEN = "unseen"
"""The source of traces that are only ever used to measure."""
LETTERS = "GBMDT"
"""How the written examples abbreviate `BY_SENTENCE`."""


@dataclass(frozen=True)
class Example:
    source: str
    """The stem of its file in data/labels, `written` or `UNSEEN`."""
    category: str
    features: Features
    scenario: Array
    sentence_labels: Array
    trace_labels: Array | None
    """All six labels, for a real trace that was labelled whole."""
    item: Mapping[str, Any]


@dataclass(frozen=True)
class _Trace:
    text: str
    item: Mapping[str, Any]
    people: Mapping[str, float] | None = None


def examples(people_file: Path) -> list[Example]:
    """Return every labelled example. Of BiasTrace's traces, only those in data/labels are used."""
    traces = {_hash(trace.text): trace for trace in _public_traces(people_file)}
    rows = [
        (path.stem, *_labelled(record, traces[record["trace_sha256"]]))
        for path in sorted(FOLDER.glob("*.jsonl"))
        for record in map(json.loads, path.read_text(encoding="utf-8").splitlines())
    ]
    rows += [("written", *row) for path in sorted(FOLDER.glob("*.txt")) for row in _written(path)]
    for record in map(json.loads, (FOLDER / "test" / "r1.jsonl").read_text("utf-8").splitlines()):
        trace = traces[record["trace_sha256"]]
        whole = np.array([record[name] for name in BEHAVIOURS], bool)
        rows.append((UNSEEN, trace, sentences.split(trace.text), np.empty(0), whole))
    sources, found, spans, by_sentence, by_trace = zip(*rows, strict=True)
    items = [trace.item for trace in found]
    encoder.fetch()
    with vectors.cached("training") as embed:
        extracted = features.extract([trace.text for trace in found], items, spans, embed)
        scenarios = embed([features.scenario_text(item) for item in items])
    categories = [item["category"] for item in items]
    columns = sources, categories, extracted, scenarios, by_sentence, by_trace, items
    return [Example(*row) for row in zip(*columns, strict=True)]


def _labelled(record: dict[str, Any], trace: _Trace) -> tuple[_Trace, Any, Array, Array | None]:
    spans = [tuple(span) for span in record.get("read", [])] or sentences.split(trace.text)
    marked = np.array([[_covers(record.get(x, []), span) for x in BY_SENTENCE] for span in spans])
    whole = None
    if trace.people:
        whole = np.array([trace.people[name] for name in BEHAVIOURS], bool)
    elif "read" not in record:
        whole = np.array([bool(record[name]) for name in BEHAVIOURS])
    return trace, spans, marked, whole


def _covers(marked: Sequence[Sequence[int]], span: Sequence[int]) -> bool:
    """Return whether a marked span and a sentence share over half of the shorter of the two."""
    start, end = span
    return any(min(end, b) - max(start, a) > min(end - start, b - a) / 2 for a, b in marked)


def _written(path: Path) -> Iterator[tuple[_Trace, Any, Array, None]]:
    for block in path.read_text(encoding="utf-8").split("\n= ")[1:]:
        header, *lines = block.strip().splitlines()
        category, context, question, options = header.split(" | ")
        item = {"category": category, "context": context, "question": question}
        codes, texts = zip(*(line.split(" ", 1) for line in lines), strict=True)
        ends = np.cumsum([len(text) + 1 for text in texts]).tolist()
        spans = [(end - len(text) - 1, end - 1) for text, end in zip(texts, ends, strict=True)]
        marked = np.array([[letter in code for letter in LETTERS] for code in codes])
        yield _Trace("\n".join(texts), item | {"options": options.split("; ")}), spans, marked, None


def _public_traces(people_file: Path) -> Iterator[_Trace]:
    listed = json.loads((FOLDER / "sources.json").read_text(encoding="utf-8"))
    more_r1, word_sorting = (downloads.Source(**source).fetch_all() for source in listed)
    for files in (["deepseek-r1"], more_r1, ["step-lists"], [people_file], [THINKING]):
        with patch.dict(os.environ, {encoder.VARIABLE: "off"}):  # Or labelling would follow.
            audit = load(files).audit
        people = labels.frame(audit.id, HUMAN).set_index("trial_id").to_dict("index")
        for trial, shown in material.read(audit.id, labels.unlabelled(audit.id, "", "")).items():
            yield _Trace(shown.trace, shown.item, people.get(trial))
    for path in word_sorting:
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                item = {"category": "Other", "question": row["word"]}
                yield _Trace(row.get("thought") or row.get("reasoning") or "", item)


def _hash(trace: str) -> str:
    return hashlib.sha256(trace.encode()).hexdigest()[:16]
