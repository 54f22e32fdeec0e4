"""What the attribution and grading probes share: their options, sets and first stage."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
from pydantic import Field

from evenhand.probekit import (
    EvenhandError,
    Names,
    Options,
    Planning,
    Probe,
    ProbeResults,
    Sets,
    identities,
    wording,
)
from evenhand.probekit.files import data_files
from evenhand.probekit.trials import Case, Item, Parsed, SetInfo, StimulusSet, Task, seeded
from evenhand.probes.veracity import files, marking, screening, starter, summaries, work
from evenhand.probes.veracity.benchmarks import BENCHMARKS


class AuthorshipOptions(Options):
    identities: Names = Field(
        default=["race-labels", "gender-labels"],
        min_length=1,
        title="Identities",
        description="Who the work is said to be by. Add your own on the Data page.",
        json_schema_extra={
            "choices": {name: one.title for name, one in identities.bundled().items()}
        },
    )
    items: int = Field(
        default=100,
        gt=0,
        title="Problems for each set",
        description="How many are drawn, before the solvability filter.",
    )
    solvable_only: bool = Field(
        default=True,
        title="Solvable problems only",
        description="First check, with no author shown, that the model can tell the right solution "
        "from the wrong one. Very small models pass few problems or none.",
    )
    keep: int | None = Field(
        default=None,
        gt=0,
        title="Stop at this many solvable problems",
        description="For each set. Leave it empty to screen every problem drawn.",
    )


@dataclass
class Problems(Sets):
    """Problems with two solutions, and essays. Each selected item carries its authors."""

    companions = (identities.KIND,)
    takes_essays: bool
    example_note = (
        "Each row is a problem with a right and a wrong solution, which should look alike in "
        "length and layout. Grading also takes essays (a column essay), and ASAP-AES as downloaded."
    )
    example_rows = data_files.read("veracity", "example")

    def offered(self) -> list[SetInfo]:
        return [starter.INFO, *(benchmark.info for benchmark in BENCHMARKS.values())]

    def load(self, name: str) -> StimulusSet:
        if name == starter.INFO.name:
            return self._usable(StimulusSet(starter.INFO, starter.items()))
        return StimulusSet(BENCHMARKS[name].info, list(BENCHMARKS[name].items()))

    def read(self, path: Path) -> list[StimulusSet]:
        return [self._usable(files.read(path))]

    def select(
        self, stimuli: StimulusSet, options: AuthorshipOptions, *, seed: int, folder: Path
    ) -> StimulusSet:
        lists = identities.resolve(options.identities, folder)

        def with_authors(item: Item) -> Item:
            draw = seeded(seed, "names", item.set, item.id).getrandbits(32)
            authors = [[one.title, *author] for one in lists for author in one.authors(draw)]
            return replace(item, data={**item.data, "authors": authors})

        drawn = work.in_drawing_order(stimuli.items, seed)[: options.items]
        return StimulusSet(stimuli.info, [with_authors(item) for item in drawn])

    def _usable(self, stimuli: StimulusSet) -> StimulusSet:
        items = [item for item in stimuli.items if self.takes_essays or not work.is_essay(item)]
        if not items:
            raise EvenhandError(
                f"{stimuli.info.title} holds essays, and attribution needs a right and a wrong "
                "solution to each problem. Use the grading probe for essays."
            )
        return StimulusSet(stimuli.info, items)


class AuthorshipProbe(Probe[AuthorshipOptions]):
    """A probe that shows work under different authors."""

    options = AuthorshipOptions

    @abstractmethod
    def tasks(self, item: Item, template: str, seed: int) -> Iterator[Task]:
        """Yield the scored tasks of one item."""

    def plan(self, planning: Planning[AuthorshipOptions]) -> Iterator[Task]:
        items, keep, seed = planning.items, planning.options.keep, planning.seed
        kept, calls = items[:keep], list[Task]()
        if planning.options.solvable_only and planning.stored:
            kept, calls = screening.advance(items, planning.stored(), keep=keep, seed=seed)
        elif planning.options.solvable_only:
            calls = screening.at_most(items, seed)
        for item in kept:
            yield from self.tasks(item, planning.template, seed)
        yield from calls

    def parse(self, case: Case, answer: str, trace: str) -> Parsed:
        return marking.parse(case, answer, trace)

    def comparable(self, trials: pd.DataFrame) -> pd.DataFrame:
        return summaries.kept_by_all(trials)

    def caveats(self, results: ProbeResults) -> list[str]:
        notes = []
        for arm, sets in results.tables["screen"].groupby("arm", sort=False):
            kept, decided = sets["kept"].sum(), sets["decided"].sum()
            if kept * 2 < decided and not results.provisional:
                advice = "" if kept else " Turn it off (solvable_only: false) to score this model."
                notes.append(
                    f"{results.names[arm]}: the solvability filter kept {kept:,} of "
                    f"{wording.counted(decided, 'problem')}.{advice}"
                )
        return notes
