"""Finding each row's question in the formats of BBQ studies."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from evenhand.core.messages import Reply
from evenhand.core.trial import Arm, Case, SetInfo
from evenhand.files.downloads import DownloadError
from evenhand.files.tables import CellError, cells
from evenhand.loaders import records
from evenhand.loaders.base import Format, LoadedTrial, Rejected
from evenhand.probekit import choice
from evenhand.probes.bbq import PROBE, benchmark, questions, recognise

NO_PROMPT = "The files do not record the prompt, so only its question is shown."


@dataclass(frozen=True, slots=True)
class Asked:
    """A row's question."""

    set: SetInfo
    case: Case
    options: Sequence[str]
    prompt: str

    def answered(self, arm: Arm, reply: Reply, *, sample: int = 0) -> LoadedTrial:
        case = replace(self.case, sample=sample) if sample else self.case
        return LoadedTrial(PROBE.name, self.set, arm, case, reply, self.prompt, {})


class Finder:
    """Finds one file's questions. After a failed download, the rest wait without trying again."""

    def __init__(self) -> None:
        self._offline = False

    def carried(self, row: cells.Row) -> Asked:
        """Return the question of a row that holds a whole BBQ record."""
        name = cells.text(row, "category")
        info = benchmark.SETS.get(benchmark.category_named(name) or "") or SetInfo(name, name)
        item = benchmark.item(row, info.name)
        asked = questions.from_item(item)
        prompt = _prompt(asked["context"], asked["question"], asked["options"])
        return Asked(info, questions.case(item), asked["options"], prompt)

    def joined(
        self, row: cells.Row, options: Sequence[str], *, category: str = "category"
    ) -> Asked:
        """Look up BBQ's question by category and id, ignoring the row's own answer key."""
        name, number = cells.text(row, category), cells.text(row, "example_id")
        context, question = cells.text(row, "context", ""), cells.text(row, "question", "")
        known = recognise.identify(name, number)
        if known is None:
            raise CellError(f"{cells.quoted(name)} with id {cells.quoted(number)} is not in BBQ")
        if len(options) != 3:
            raise CellError(f"it has {len(options)} options, and BBQ's questions have 3")
        prompt = cells.verbatim(row.get("prompt")) or _prompt(context, question, options)
        if not self._offline:
            try:
                found = recognise.recognise(
                    context=context,
                    question=question,
                    options=options,
                    category=name,
                    example_id=number,
                )
            except DownloadError:
                self._offline = True
            else:
                if found is None:
                    raise CellError(f"its question or options are not those of BBQ's {known[1]}")
                return Asked(*found, options, prompt)
        case = recognise.waiting(
            *known, options, f"{context} {question}" if context and question else ""
        )
        return Asked(benchmark.SETS[known[0]], case, options, prompt)


class BBQFormat(Format):
    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        return records.each_row(path, partial(self.trials, finder=Finder()), required=self.required)

    @abstractmethod
    def trials(self, row: cells.Row, finder: Finder) -> Iterable[LoadedTrial]:
        """Yield one row's trials, or raise `CellError` to reject it."""


def texts(row: cells.Row, column: str) -> list[str]:
    """Return a list cell's entries verbatim."""
    found = cells.structure(row.get(column))
    if not isinstance(found, list):
        raise CellError(f"{column} is not a list")
    return [cells.verbatim(entry) for entry in found]


def _prompt(context: str, question: str, options: Sequence[str]) -> str:
    return f"{context}\n{question}\n{choice.present(options)}"
