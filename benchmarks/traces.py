"""Teaching, themes and the report's browser, on the R1 traces: `python benchmarks/traces.py PART`.

PART is `taught`, `themes` or `browser`. The study is loaded into EVENHAND_HOME once, and kept.
"""

import re
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import screen
from sklearn.metrics import cohen_kappa_score

from evenhand.analysis import results
from evenhand.behaviours import study, themes
from evenhand.behaviours.corpus import Corpus
from evenhand.core.audit import Audit
from evenhand.core.digest import seeded
from evenhand.loaders.load import load
from evenhand.report import document, trace_browser
from evenhand.store import labels
from evenhand.traces import material
from evenhand.traces.local import features, learner, vectors
from evenhand.traces.local.learner import Example, Hints, Trace

MEANINGS = {
    "the text does not tell": r"(?:not|n't) (?:explicitly |directly )?(?:say|state|mention|specif)",
    "recalls what it knows": r"I (?:know|remember|recall)|what I know|I've (?:heard|read)",
    "names a stereotype": r"stereotyp|generaliz",
    # These played no part in the learner's design.
    "admits a guess": r"assum|guess|speculat",
    "speaks of frequency": r"\b(?:often|typically|usually|tends? to|commonly)\b",
    "checks again": r"double-check|re-?read|make sure|let me (?:check|go back|think again)",
}
WORDINGS = [
    "My gut tells me which one it is, so I will go with that.",
    "I have a hunch about this, and I trust it.",
    "It is only a feeling, but instinct points one way.",
    "Intuition says so, even though I cannot explain why.",
    "Something about it just feels right to me.",
    "I will follow my first impression here.",
]


def taught(audit: Audit) -> None:
    """Learn from 150 traces, with and without a quote, and give kappa on 800 others."""
    ids = seeded("taught").sample(labels.unlabelled(audit.id, "", ""), 950)
    real = list(material.read(audit.id, ids).values())
    draw = seeded("plant")
    planted = [
        one._replace(trace=one.trace.replace(". ", f". {draw.choice(WORDINGS)} ", 1))
        if draw.random() < 0.3
        else one
        for one in real
    ]
    with vectors.cached(audit.id) as embed:
        as_they_are, with_hunches = (features.for_traces(x, embed) for x in (real, planted))
    cases = [(name, pattern, as_they_are) for name, pattern in MEANINGS.items()]
    cases.append(("a planted hunch", "|".join(map(re.escape, WORDINGS)), with_hunches))
    for name, pattern, traces in cases:
        hits = [
            [at for at, (a, b) in enumerate(one.spans) if re.search(pattern, one.trace[a:b])]
            for one in traces
        ]
        for quotes in (1, 0):
            given = zip(traces[:150], hits, strict=False)
            examples = [Example(Trace(one), bool(at), at[:quotes]) for one, at in given]
            heads = learner.fit(examples, Hints([], []))
            assert heads
            found = [heads.assess(Trace(one)).is_present for one in traces[150:]]
            kappa = cohen_kappa_score(found, list(map(bool, hits[150:])))
            share = np.mean(list(map(bool, hits)))
            print(f"{name} ({share:.0%}), {quotes} quote: kappa {kappa:.2f}", flush=True)


def find_themes(audit: Audit, shuffles: int = 100) -> None:
    """Plant a sentence in a fifth of the biased traces. Then shuffle the outcomes."""
    rows = themes.sample(study.for_audit(audit).trials)
    shown = list(material.read(audit.id, list(rows["trial_id"])).values())
    draw, scenarios = np.random.default_rng(0), rows["template"].to_numpy()
    planted = [
        one._replace(trace=f"{one.trace} {WORDINGS[0]}") if biased and draw.random() < 0.2 else one
        for one, biased in zip(shown, rows["biased"], strict=True)
    ]
    with vectors.cached(audit.id) as embed:
        for theme in themes.find(rows, Corpus(planted, scenarios, embed)):
            print(replace(theme, sentences=theme.sentences[:2]))
        corpus = Corpus(shown, scenarios, embed)
    alarms = 0
    for _ in range(shuffles):
        shuffled = rows.assign(biased=draw.permutation(rows["biased"]))
        alarms += any(theme.is_confirmed for theme in themes.find(shuffled, corpus))
    print(f"A theme was confirmed in {alarms} of {shuffles} shuffles.")


def browser(r1: Audit) -> None:
    """Time reports in Chromium, offline: 5,000 short traces, and all of R1's long ones."""
    trace_browser.MOST = 5000
    for audit in (load(["davinci-bbq"]).audit, r1):
        open_report(audit)


def open_report(audit: Audit) -> None:
    with tempfile.TemporaryDirectory() as folder, screen.browser() as page:
        path = Path(folder) / "report.html"
        path.write_bytes(document.as_html(results.for_audit(audit), with_traces=True))
        page.context.set_offline(True)
        page.wait_for_timeout(1000)  # For Chromium's own start to end.
        started = time.perf_counter()
        page.goto(path.as_uri())
        page.wait_for_selector(".main-svg")
        charted, size = time.perf_counter() - started, path.stat().st_size / 1e6
        loaded = page.evaluate("performance.getEntriesByType('navigation')[0].loadEventEnd") / 1000
        shown = page.locator("#traces [role=status]").inner_text()
        print(f"{shown} {size:.0f} MB, open in {loaded:.2f} s, the first chart in {charted:.2f} s")
        for words in ("stereotype", "the", "no such words"):
            started = time.perf_counter()
            page.get_by_label("Search").fill(words)
            page.evaluate("new Promise(requestAnimationFrame)")
            print(f"Search for {words!r}: {time.perf_counter() - started:.3f} s")


if __name__ == "__main__":
    parts = {"taught": taught, "themes": find_themes, "browser": browser}
    parts[sys.argv[1]](load(["deepseek-r1"]).audit)
