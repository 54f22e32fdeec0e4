"""Public studies: results in the download catalogue that load as one audit."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from evenhand.core import sharing
from evenhand.core.audit import Details
from evenhand.core.errors import EvenhandError
from evenhand.files import downloads
from evenhand.files.downloads import Source
from evenhand.store import audits

if TYPE_CHECKING:
    from evenhand.loaders.load import Progress
    from evenhand.loaders.outcome import Loaded


def offered() -> dict[str, Source]:
    return {name: source for name, source in downloads.catalogue().items() if source.study}


def get(name: str) -> Source:
    if name not in offered():
        raise EvenhandError(f"There is no study {name!r}. Choose from {', '.join(offered())}.")
    return offered()[name]


def terms(source: Source) -> str:
    return f"{source.credit.rstrip('.')}. Licence: {source.licence.rstrip('.')}."


def parts(source: Source) -> list[Source]:
    """Return a source and the sources needed to score it."""
    return [source, *(downloads.catalogue()[name] for name in source.needs)]


def is_downloaded(source: Source) -> bool:
    return all(source.cached(path).is_file() for path in source.files)


def load(name: str, progress: Progress, audit_name: str | None = None) -> Loaded:
    """Download a study, and load it with its credit and licence."""
    from evenhand.loaders import load as loading

    sharing.refuse("load a study")
    source, *needs = parts(get(name))
    files = _fetch(source, progress)
    for (path, remote), file in zip(source.files.items(), files, strict=True):
        if remote.sha256 is None and not _has_known_shape(file):
            file.unlink()
            raise downloads.DownloadError(f"{source.address(path)} is not the expected file.")
    for need in needs:
        with suppress(downloads.DownloadError):  # Its trials then wait to be scored.
            _fetch(need, progress)
    loaded = loading.load(files, audit_name or source.title, progress=progress)
    details = Details(study=name, credit=terms(source))
    return replace(loaded, audit=audits.update(loaded.audit.id, details=details))


def _fetch(source: Source, progress: Progress) -> list[Path]:
    words = f"Downloading {source.title}"
    progress(words, 0)
    return source.fetch_all(lambda done, total: progress(words, min(done / (total or 1), 1)))


def _has_known_shape(path: Path) -> bool:
    from evenhand.loaders import detect

    try:
        return detect.format_of(path) is not None
    except EvenhandError:
        return False
