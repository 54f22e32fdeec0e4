"""Types, sentences and links shared by the sections of the Behaviours page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from evenhand.behaviours.detectors import PATTERNS
from evenhand.behaviours.study import Study
from evenhand.charts.dots import Dot
from evenhand.charts.views import Chart, TrialLink, View
from evenhand.core import data_files, wording
from evenhand.core.estimate import Estimate
from evenhand.stats.intervals import FEW_CLUSTERS
from evenhand.store import browse
from evenhand.traces.judge_tasks import TASKS

NO_TRACES = (
    "No reply here has labelled reasoning. Behaviours need a set-up that shows its reasoning: "
    "a model with reasoning on that returns it, or prompted reasoning."
)
NO_ANSWERS = "No labelled trace has an answer yet."
CLUSTERED = "95% intervals, clustered by scenario."
PAPER = data_files.read("published", "biastrace")
PAPER_ORIGIN = f"Published figures: {PAPER['credit']}."


@dataclass(frozen=True)
class Part:
    """Every string is plain text."""

    finding: str
    """One or two sentences. Where there is too little data, it says so, and what would do."""
    notes: Sequence[str] = ()
    views: Sequence[View] = ()
    link: TrialLink = field(default_factory=dict)
    """The traces behind the finding."""
    basis: str = ""
    """Names the labeller or judge that the finding rests on. Empty where nothing was measured."""
    headline: str = ""
    """The finding in a few plain words. Empty where the analysis has nothing to say."""
    brief: Chart | None = None
    """The chart for a slide, where the first of the views says too much."""


def without_outcome(study: Study) -> Part | None:
    """Return an explanatory part if the probe marks no answer as biased."""
    if "biased" in study.outcomes:
        return None
    name = study.probe.title if study.probe else "What was loaded here"
    return Part(f"{name} marks no single answer as biased, so this analysis does not apply.")


def without_behaviours(study: Study, consequence: str) -> Part | None:
    """Return an explanatory part if no trace shows any behaviour."""
    found = study.prevalence()
    if found is None or found.any_behaviour:
        return None
    traces = wording.counted(found.overall.traces, "trace")
    finding = f"No behaviour was found in the {traces}, so {consequence}."
    return Part(finding, link=study.link(), basis=study.basis)


def filtered_by(study: Study, detector: str) -> str:
    if detector == PATTERNS:
        return f"Filtered by the pattern detector, on {study.labelled_by}."
    return f"Filtered by “{detector_title(detector)}”, on verdicts by {study.judge}."


def detector_title(name: str) -> str:
    return "Pattern detector" if name == PATTERNS else TASKS[name].title


def absent(label: str) -> str:
    """Return the filter value for traces without a label, or for answers without an outcome."""
    return browse.NOT + label


def few_clusters(estimate: Estimate) -> list[str]:
    """Return a warning if the estimate has few clusters."""
    if not 0 < estimate.clusters < FEW_CLUSTERS:
        return []
    clusters = wording.counted(estimate.clusters, "independent scenario")
    return [f"The questions come from only {clusters}, so the intervals are rough."]


def dot(row: str, estimate: Estimate, **rest: Any) -> Dot:
    return Dot(row, estimate.value, estimate.low, estimate.high, n=estimate.n, **rest)


def percent(value: float | None) -> str:
    if value is None:
        return "–"
    return f"{value:.2%}" if 0 < value < 0.01 or 0.999 < value < 1 else f"{value:.1%}"


def percent_interval(estimate: Estimate) -> str:
    return f"95% interval {percent(estimate.low)} to {percent(estimate.high)}"
