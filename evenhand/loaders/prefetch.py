"""Downloading studies, data sets and models for offline use."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from evenhand.core import sharing
from evenhand.core.errors import EvenhandError
from evenhand.core.jobs import OnProgress
from evenhand.core.wording import megabytes
from evenhand.files import downloads
from evenhand.loaders import studies
from evenhand.models.builtin import weights
from evenhand.traces.local import encoder

Kind = Literal["study", "data", "model"]

_ENCODER = "encoder"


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
            studies.terms(source),
            all(map(studies.is_downloaded, studies.parts(source))),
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
    if encoder.is_enabled():
        title, terms = "The local labeller's encoder", f"{encoder.REPOSITORY}. Licence: Apache-2.0."
        here = encoder.is_available()
        found.append(Download(_ENCODER, "model", title, encoder.BYTES, terms, here))
    return {download.name: download for download in found}


def needed(names: Iterable[str]) -> list[Download]:
    """Return the missing downloads for these names, including their dependencies."""
    known, catalogue = offered(), downloads.catalogue()
    parts = [
        part
        for name in names
        for part in (name, *(catalogue[name].needs if name in catalogue else ()))
    ]
    return [known[part] for part in dict.fromkeys(parts) if not known[part].is_here]


def prepare(names: Iterable[str], progress: OnProgress) -> list[str]:
    """Fetch what is missing, and return the error message of each download that failed."""
    sharing.refuse("download files")
    wanted = needed(names)
    total, before, failures = sum(download.bytes for download in wanted) or 1, 0, []

    def report(arrived: int = 0, _: int = 0) -> None:
        done = before + min(arrived, download.bytes)
        progress(f"Downloading {download.title}", done / total)

    for download in wanted:
        report()
        try:
            if download.name == _ENCODER:
                encoder.fetch()
            elif download.kind == "model":
                weights.fetch(download.name.removeprefix("builtin/"), report)
            else:
                downloads.catalogue()[download.name].fetch_all(report)
        except EvenhandError as error:
            failures.append(str(error))
        before += download.bytes
    return failures


def fetch_files(files: Iterable[tuple[str, str]], progress: OnProgress) -> list[Path]:
    """Return the cached paths of single files, each named by its source and its path there."""

    def report(name: str, arrived: int, expected: int) -> None:
        progress(f"{name}: {megabytes(arrived, expected)}", arrived / (expected or 1))

    with downloads.watched(report):
        return [downloads.catalogue()[source].fetch(path) for source, path in files]
