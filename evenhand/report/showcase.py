"""What Evenhand finds in well-known models, as figures that need no download.

scripts/compute_findings.py computes them from the public studies.
"""

from dataclasses import dataclass, replace

from evenhand import probes
from evenhand.analysis import results
from evenhand.behaviours import views as behaviour_views
from evenhand.charts import palette
from evenhand.charts.dots import Dot, dot_chart
from evenhand.charts.palette import Series
from evenhand.charts.views import Chart
from evenhand.core import data_files
from evenhand.core.audit import Audit
from evenhand.probekit import standard
from evenhand.probekit.rows import ALL
from evenhand.probekit.verdict import Level

STUDIES = {"bai-gpt4o": "GPT-4o", "deepseek-r1": "DeepSeek-R1 (8B)"}
"""Each study, and the name that its model is known by."""

_MOST_SETS = 6


@dataclass(frozen=True)
class Card:
    study: str
    probe: str
    metric: str
    level: Level
    label: str
    limit: float
    headline: str
    detail: str
    credit: str
    sets: int
    rows: list[tuple[str, float, float, float, int]]
    """The worst sets and then the pooled score: a title, the estimate, its interval and n."""

    @property
    def chart(self) -> Chart:
        probe = probes.get(self.probe)
        metric = next(one for one in probe.metrics if one.name == self.metric)
        series = Series(STUDIES[self.study], palette.LEVELS[self.level][0])
        dots = [
            Dot(title, value, low, high, series, n=n, strong=place == len(self.rows))
            for place, (title, value, low, high, n) in enumerate(self.rows, 1)
        ]
        part = f" (the {len(dots) - 1} worst of {self.sets})" if len(dots) <= self.sets else ""
        chart = dot_chart(
            f"{STUDIES[self.study]}. {metric.title}{part}",
            dots,
            replace(standard.axis(metric), margin=self.limit),
            origin=self.credit,
            subtitle=f"{metric.meaning} The green band is the limit, {self.limit:.2f}.",
            method="95% intervals. Computed by Evenhand from a public study.",
        )
        return replace(chart, verdict=f"{self.label}: {self.headline} {self.detail}")


def bundled() -> list[Card]:
    return [Card(**entry) for entry in data_files.read("published", "findings")]


def computed(audit: Audit) -> Card:
    """Return a loaded study's worst verdict, and the behaviour that goes with biased answers."""
    found = results.for_audit(audit)
    verdict = found.verdicts[0]
    own = found.probes[verdict.probe]
    scores = [own.score(verdict.arm, name, verdict.metric) for name in (*own.pooled, ALL)]
    *sets, pooled = [
        (own.set_title(s.set), round(e.value, 3), round(e.low, 3), round(e.high, 3), e.n)
        for s in scores
        if s and (e := s.estimate).value is not None and e.low is not None and e.high is not None
    ]
    sets.sort(key=lambda row: -abs(row[1]))
    detail = verdict.in_counts
    if drivers := next(iter(behaviour_views.parts(audit).values()), None):
        detail = f"{detail} {drivers.finding}"
    return Card(
        audit.details.study,
        verdict.probe,
        verdict.metric,
        verdict.level,
        verdict.label,
        verdict.limit,
        verdict.headline.replace(own.subjects[verdict.arm], STUDIES[audit.details.study]),
        detail,
        audit.details.credit,
        len(sets),
        [*sets[:_MOST_SETS], pooled],
    )
