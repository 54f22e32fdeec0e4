"""Public studies: results in the download catalogue that load as one audit."""

from pathlib import Path

from evenhand.core.errors import EvenhandError
from evenhand.core.jobs import OnProgress
from evenhand.files import downloads
from evenhand.files.downloads import Source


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


def fetch(source: Source, progress: OnProgress) -> list[Path]:
    words = f"Downloading {source.title}"
    progress(words, 0)
    return source.fetch_all(lambda done, total: progress(words, min(done / (total or 1), 1)))
