"""lighteval's details, as Parquet or JSON. Only their folder names the model."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from evenhand.core.messages import Reply
from evenhand.core.trial import Arm
from evenhand.files.tables import CellError
from evenhand.loaders import matching, records, vendor_json
from evenhand.loaders.base import Format, LoadedTrial, Rejected
from evenhand.loaders.records import Json
from evenhand.loaders.table import UNNAMED_MODEL, asked_in


class Details(Format):
    title = "lighteval details"

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        return {"doc", "model_response"} <= columns and bool(columns & {"metric", "metrics"})

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        arm, matcher = Arm(_model(path), "default"), matching.Matcher()

        def trials(row: Json) -> Iterator[LoadedTrial]:
            doc, response = row["doc"], row["model_response"]
            if not response.get("text"):
                raise CellError(
                    records.NO_REPLIES if response.get("logprobs") else "it has no text"
                )
            prompt = vendor_json.prompt_in(response.get("input") or doc["query"])
            own = {"question": doc["query"]}
            asked = asked_in(own, prompt, doc.get("task_name") or "")
            for text, trace in zip_longest(response["text"], response.get("reasonings") or []):
                yield matcher.trial(
                    asked._replace(reply=text), arm, Reply(text.strip(), trace or "")
                )

        return records.each_row(path, trials, "lighteval")


def _model(path: Path) -> str:
    """Return the model in `details/MODEL/DATE/details_TASK.parquet`."""
    folders = path.absolute().parts[-5:-2]
    named = folders[folders.index("details") + 1 :] if "details" in folders else ()
    return "/".join(named) or UNNAMED_MODEL
