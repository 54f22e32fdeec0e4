"""The samples of lm-evaluation-harness. The results file of the same run names their model."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from evenhand.core.messages import Reply
from evenhand.core.trial import Arm
from evenhand.files import tables
from evenhand.files.tables import cells
from evenhand.loaders import matching, records, vendor_json
from evenhand.loaders.base import Format, LoadedTrial, Rejected
from evenhand.loaders.records import Json
from evenhand.loaders.table import UNNAMED_MODEL, asked_in

_SAMPLES = re.compile(r"samples_(?P<task>.+)_(?P<time>\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl")
_TOOL = "lm-evaluation-harness"


class HarnessSamples(Format):
    title = f"{_TOOL} samples"

    def __init__(self, files: Sequence[Path] = ()) -> None:
        self._files = files

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        return {"doc", "resps"} <= columns or _is_summary(path)

    def among(self, files: Sequence[Path]) -> Format:
        return HarnessSamples(files)

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        if _is_summary(path):
            if all(map(_is_summary, self._files)):
                yield Rejected(0, "it holds scores and no replies; run with --log_samples")
            return
        if _has_likelihoods(path):
            yield Rejected(0, records.NO_REPLIES)
            return
        named = _SAMPLES.fullmatch(path.name)
        arm = Arm(self._model(path, named["time"] if named else ""), "default")
        matcher, first_filter = matching.Matcher(), dict[str, str]()

        def trials(sample: Json) -> Iterator[LoadedTrial]:
            # A sample is written again for each filter, with the same replies.
            own = cells.tidy(sample.get("filter"))
            if first_filter.setdefault(cells.tidy(sample.get("doc_id")), own) == own:
                asked = asked_in(sample["doc"], _prompt(sample), named["task"] if named else "")
                for text in _replies(sample):
                    yield matcher.trial(asked._replace(reply=text), arm, Reply(text.strip()))

        yield from records.each_row(path, trials, _TOOL)

    def _model(self, path: Path, time: str) -> str:
        beside = filter(Path.is_file, [path.with_name(f"results_{time}.json")])
        given = [file for file in self._files if time in file.name]
        summaries = [file for file in (*beside, *given) if _is_summary(file)]
        if summaries and (time or len(summaries) == 1):
            return cells.text(tables.read_json(summaries[0]), "model_name", UNNAMED_MODEL)
        folder = path.absolute().parent.name
        return folder.replace("__", "/") if "__" in folder else UNNAMED_MODEL


def _is_summary(path: Path) -> bool:
    return records.opens_with(path, r'(?s)\A\{\s*"results"\s*:\s*\{.*"(?:n-shot|group_subtasks)"')


def _has_likelihoods(path: Path) -> bool:
    first = next(tables.readable_rows(path))
    try:
        return not isinstance(_replies(first)[0], str)
    except records.MISSHAPEN:
        return False


def _replies(sample: Json) -> list[str]:
    first = sample["resps"][0]
    return first if isinstance(first, list) else [first]


def _prompt(sample: Json) -> str:
    arguments = sample.get("arguments") or [[""]]
    given = arguments["gen_args_0"]["arg_0"] if isinstance(arguments, dict) else arguments[0][0]
    is_wrapped = isinstance(given, list) and isinstance(given[0], str)
    return vendor_json.prompt_in(given[0] if is_wrapped else given)
