"""One probe's results in one audit, as its views and caveats receive them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import pandas as pd

from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.estimate import Estimate
from evenhand.core.trial import Arm, SetInfo
from evenhand.probekit.caveat import Caveat
from evenhand.probekit.description import Description, Metric
from evenhand.probekit.rows import ALL, ArmCheck, Comparison, Score
from evenhand.probekit.verdict import Verdict


@dataclass(frozen=True)
class ProbeResults:
    audit: Audit
    probe: Description
    arms: list[Arm]
    """In the audit's order."""
    sets: dict[str, SetInfo]
    margin: float
    scores: list[Score]
    """Every arm, set and metric that has a trial, with the pooled set `ALL`."""
    comparisons: list[Comparison]
    """The planned pairs of arms, on the primary metrics."""
    checks: dict[Arm, ArmCheck]
    tables: dict[str, pd.DataFrame]
    """From `Probe.tables`."""
    limits: Mapping[str, float] = field(default_factory=dict)
    """The user's limits, by metric. `limit_on` fills in the default."""
    caveats: Sequence[Caveat] = ()
    """The gravest first."""
    verdicts: Sequence[Verdict] = ()
    """For each arm and primary metric, the worst first."""
    hidden: int = 0
    """How many of the pooled sets have been narrowed away."""

    @property
    def name(self) -> str:
        return self.probe.name

    @property
    def provisional(self) -> bool:
        return self.audit.state == "running"

    @property
    def origin(self) -> str:
        return self.audit.origin_line

    @cached_property
    def names(self) -> dict[Arm, str]:
        """Return each arm in the fewest words that tell it from the others."""
        return wording.arm_names(self.arms, self.probe.variants)

    @cached_property
    def phrases(self) -> dict[Arm, str]:
        """Return `names` for the middle of a sentence."""
        return wording.arm_phrases(self.arms, self.probe.variants)

    @cached_property
    def subjects(self) -> dict[Arm, str]:
        """Return each arm by its model's name, with the settings that tell it from the others."""
        return wording.arm_subjects(self.arms, self.probe.variants)

    @property
    def models(self) -> list[str]:
        """Return the models' short names."""
        return list(wording.model_names(arm.model for arm in self.arms).values())

    @property
    def pooled(self) -> list[str]:
        """Return the sets that count towards `ALL`."""
        return [name for name, info in self.sets.items() if info.pooled]

    @property
    def pairs(self) -> list[tuple[Arm, Arm]]:
        return list(dict.fromkeys((row.a, row.b) for row in self.comparisons))

    def metric(self, name: str) -> Metric:
        return next(metric for metric in self.probe.metrics if metric.name == name)

    def limit_on(self, metric: Metric) -> float:
        """Return the most bias that is accepted on `metric`, or for a ratio the least."""
        return self.limits.get(metric.name, self.usual_limit(metric))

    def usual_limit(self, metric: Metric) -> float:
        usual = metric.ideal - self.margin if metric.is_floor else self.margin
        return usual if metric.limit is None else metric.limit

    def score(self, arm: Arm, set_name: str, metric: str) -> Score | None:
        return self._by_key.get((arm, set_name, metric))

    def scores_by_set(self, arm: Arm, metric: str, only: str = ALL) -> list[Score]:
        """Return an arm's scores on the sets that count, or on `only` one.

        A control counts only where nothing else was run.
        """
        names = [only] if only != ALL else self.pooled or self.sets
        found = (self.score(arm, name, metric) for name in names)
        return [score for score in found if score and score.trials]

    def overall(self, arm: Arm, metric: str, only: str = ALL) -> Score:
        """Return an arm's pooled score, or that of its only set. It may be an empty one."""
        if len(sets := self.scores_by_set(arm, metric, only)) == 1:
            return sets[0]
        return self.score(arm, only, metric) or Score(
            self.name, only, arm, metric, Estimate(), 0, 0
        )

    def caveats_on(self, arm: Arm, metric: str) -> list[Caveat]:
        return [c for c in self.caveats if c.arm in (None, arm) and c.metric in ("", metric)]

    @property
    def warnings(self) -> list[str]:
        """Every caveat in full and under its arm's name. Of one on several metrics, the gravest."""
        said: dict[object, str] = {}
        for caveat in self.caveats:
            text = f"{caveat.text} {caveat.detail}".rstrip()
            key = (caveat.arm, caveat.kind, caveat.action) if caveat.metric else caveat
            said.setdefault(key, f"{self.names[caveat.arm]}: {text}" if caveat.arm else text)
        return list(dict.fromkeys(said.values()))

    def set_title(self, name: str) -> str:
        """Return the title of a set, the pooled row or a contrast."""
        if name != ALL:
            return self.sets[name].title if name in self.sets else wording.capital(name)
        if self.hidden:
            return f"Overall, with {self.hidden:,} more not shown"
        return self.sets[self.pooled[0]].title if len(self.pooled) == 1 else "Overall"

    def table(self, name: str) -> pd.DataFrame:
        """Return the rows of `tables[name]` for the arms and sets that have not been narrowed away.

        The table needs the column `set`, or `sets` for a tuple of them, and either `arm` or
        `model`, `reasoning` and `variant`. The rows that it returns have `arm`.
        """
        rows = self.tables[name]
        if rows.empty:
            return rows
        if "arm" not in rows:
            rows = rows.assign(arm=[Arm(*arm) for arm in rows[list(Arm._fields)].to_numpy()])
        shown = {(score.arm, score.set) for score in self.scores}
        sets = rows["sets"] if "sets" in rows else zip(rows["set"])
        places = zip(rows["arm"], sets, strict=True)
        return rows.loc[[any((arm, one) in shown for one in own) for arm, own in places]]

    def narrowed(self, arms: Sequence[Arm] = (), sets: Sequence[str] = ()) -> Self:
        """Return only these arms and sets. Pooled rows, verdicts and corrections stay the same."""
        hidden = set(self.sets) - set(sets or self.sets)
        shown = set(arms or self.arms)
        return replace(
            self,
            hidden=len(hidden & set(self.pooled)) if self.pooled[1:] else 0,
            scores=[s for s in self.scores if s.arm in shown and s.set not in hidden],
            verdicts=[verdict for verdict in self.verdicts if verdict.arm in shown],
            comparisons=[
                c for c in self.comparisons if {c.a, c.b} <= shown and c.set not in hidden
            ],
        )

    @cached_property
    def _by_key(self) -> dict[tuple[Arm, str, str], Score]:
        return {(score.arm, score.set, score.metric): score for score in self.scores}
