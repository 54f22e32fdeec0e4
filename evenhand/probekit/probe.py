"""What a probe is. The runner, the store and the pages know probes only through this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar, cast

import pandas as pd
from pydantic import ConfigDict

from evenhand.charts.views import View
from evenhand.core.spec import ProbeSpec
from evenhand.core.trial import Arm, Case, Item, Parsed, SetInfo, Task
from evenhand.probekit import means, standard
from evenhand.probekit.caveat import Caveat
from evenhand.probekit.description import Description, Metric
from evenhand.probekit.questions import Question
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import Score


class Options(ProbeSpec):
    """A probe's entry in the audit file.

    The New audit page draws a subclass's own fields from their `title` and `description`. A list
    field names its choices in `json_schema_extra={"choices": {value: words}}`. A field called
    `variants` splits each arm by prompt variant.
    """

    model_config = ConfigDict(extra="forbid")


OptionsT = TypeVar("OptionsT", bound=Options)


@dataclass(frozen=True)
class Planning(Generic[OptionsT]):
    """What a probe is given to plan one arm's tasks on one set."""

    items: Sequence[Item]
    options: OptionsT
    template: str
    """The user's template, or else the probe's."""
    seed: int = 0
    variant: str = ""
    stored: Callable[[], pd.DataFrame] | None = None
    """Returns the arm's trials so far. None when the worst case is wanted, to estimate the cost."""


class Probe(Description, ABC, Generic[OptionsT]):
    """A kind of test. `Description` has its attributes, and `protocols` its optional methods."""

    options: type[OptionsT] = cast("type[OptionsT]", Options)

    @abstractmethod
    def plan(self, planning: Planning[OptionsT]) -> Iterator[Task]:
        """Yield every task that one arm needs on one set.

        The worker skips tasks that have a reply, and plans again until none is left, so a second
        stage can depend on the first.
        """

    @abstractmethod
    def parse(self, case: Case, answer: str, trace: str) -> Parsed:
        """Return what a finished reply to `case` means.

        `answer` is the reply without its reasoning, which is `trace`. Return the status `unparsed`
        where it is not in the asked-for format: a reader may then read it.
        """

    def questions(self, case: Case) -> Sequence[Question]:
        """Return what a reader can be asked about a reply to `case`.

        The question with the default name is asked where `parse` finds no answer. With none, such
        replies stay unscored.
        """
        return ()

    def power(self, cases: Sequence[Case]) -> str:
        """Return a sentence for the plan, on what one arm's `cases` of one set could show."""
        return ""

    def tables(self, trials: pd.DataFrame, sets: Mapping[str, SetInfo]) -> dict[str, pd.DataFrame]:
        """Summarise all arms' `trials` for `views` and `caveats`, as `ProbeResults.tables`."""
        return {}

    def attempts(self, metric: Metric, trials: pd.DataFrame) -> pd.DataFrame | None:
        """Return one arm's scored `trials` with `case`, `attempt` and the attempt's `lean`.

        An attempt is one sample of a case, and its most telling trial comes first. Its lean is 1 if
        it is biased, -1 if it goes the other way, and else 0. Return None where bias shows only
        over many cases. By default, the outcomes `biased` and `counter` give a trial its lean.
        """
        if self.biased_outcome not in self.outcomes:
            return None
        rows = trials[means.about(metric, trials) & (trials["status"] == "ok").to_numpy()]
        attempt = rows.groupby(["unit", "sample"], observed=True).ngroup()
        lean = (rows["outcome"] == self.biased_outcome).astype(int) - (rows["outcome"] == "counter")
        return rows.assign(case=rows["item"], attempt=attempt, lean=lean)

    def doubt(self, results: ProbeResults, arm: Arm) -> str:
        """Return why the replies of `arm` measure nothing, as a clause. It is then `unreliable`."""
        return ""

    def in_counts(self, results: ProbeResults, worst: Sequence[Score]) -> str:
        """Return a sentence in counts about one arm's scores over the limit, the `worst` first."""
        return ""

    def caveats(self, results: ProbeResults) -> Sequence[Caveat | str]:
        """Return what must be known of `results`. A plain sentence is listed with the methods."""
        return []

    def views(self, results: ProbeResults) -> list[View]:
        """Return the charts and tables of `results`. By default, each metric by set."""
        return standard.views(results)
