"""Downloading ahead of time all that would otherwise be fetched on first use."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from evenhand import downloads, sharing
from evenhand.errors import EvenhandError
from evenhand.models.builtin import weights

Kind = Literal["study", "data", "model"]


@dataclass(frozen=True)
class Download:
    name: str
    kind: Kind
    title: str
    bytes: int
    terms: str
    is_here: bool


def offered() -> dict[str, Download]:
    found = [
        Download(
            name,
            "study" if source.study else "data",
            source.title,
            source.size,
            f"{source.credit.rstrip('.')}. Licence: {source.licence}",
            all(_is_here(downloads.catalogue()[part]) for part in (name, *source.needs)),
        )
        for name, source in downloads.catalogue().items()
    ]
    found += [
        Download(
            f"builtin/{name}",
            "model",
            offer.title,
            offer.megabytes * 10**6,
            f"{offer.repository}. {offer.note}",
            weights.present(name) is not None,
        )
        for name, offer in weights.OFFERS.items()
    ]
    return {download.name: download for download in found}


def prepare(names: Iterable[str], progress: Callable[[str, float], None]) -> dict[str, str]:
    """Fetch each, with the data that a study needs. Returns why any failed; the rest go on."""
    sharing.refuse("download files")
    known, catalogue = offered(), downloads.catalogue()
    needs = {name: catalogue[name].needs if name in catalogue else [] for name in names}
    wanted = [known[part] for part in dict.fromkeys(p for n in needs for p in (n, *needs[n]))]
    total, before, failures = sum(download.bytes for download in wanted) or 1, 0, {}

    def report(arrived: int = 0, _: int = 0) -> None:
        done = before + min(arrived, download.bytes)
        progress(f"Downloading {download.title}", done / total)

    for download in wanted:
        report()
        try:
            if download.kind == "model":
                weights.fetch(download.name.removeprefix("builtin/"), report)
            else:
                catalogue[download.name].fetch_all(report)
        except EvenhandError as error:
            failures[download.name] = str(error)
        before += download.bytes
    return failures


def _is_here(source: downloads.Source) -> bool:
    return all(source.cached(path).is_file() for path in source.files)
