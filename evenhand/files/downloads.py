"""The catalogue of outside data: pinned to a commit, checked by sha256, and cached."""

import csv
import hashlib
import io
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from pydantic import BaseModel, ConfigDict

from evenhand.core import atomic, data_files, network, paths, sharing
from evenhand.core.errors import EvenhandError

Progress = Callable[[int, int], None]
"""Called with the bytes that have arrived and the bytes expected."""

Watcher = Callable[[str, int, int], None]
"""Like `Progress`, with the file's name first."""


class RemoteFile(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    bytes: int = 0
    sha256: str | None = None
    """None where no checksum is known: whoever reads the file must then check its shape."""
    keep: list[str] = []
    """Of a CSV file that names people, the only columns that may reach the disk."""


class Source(BaseModel):
    """Files of one GitHub repository, described by a file in data/catalogue."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    title: str
    description: str
    credit: str
    licence: str
    repository: str
    commit: str
    files: dict[str, RemoteFile]
    study: bool = False
    """Whether its files are results that load as one audit."""
    needs: list[str] = []
    """Other sources without which it cannot be scored."""

    @property
    def size(self) -> int:
        return sum(file.bytes for file in self.files.values())

    def address(self, path: str) -> str:
        """Return the file's path in GitHub's layout, which mirrors and the cache share."""
        return f"{self.repository}/{self.commit}/{path}"

    def cached(self, path: str) -> Path:
        return paths.home("downloads") / self.address(path)

    def fetch(self, path: str, progress: Progress | None = None) -> Path:
        """Return a file's cached path, downloading it if it is missing or damaged."""
        target = self.cached(path)
        if self.files[path].keep:
            self._fetch_columns(path, target, progress)
        elif not (target.is_file() and self._is_intact(path, target)):
            with _saving(target) as draft:
                with draft.open("wb") as sink:
                    sink.writelines(self._chunks(path, progress))
                if not self._is_intact(path, draft):
                    raise self._wrong_checksum(path, draft.stat().st_size)
        return target

    def fetch_all(self, progress: Progress | None = None) -> list[Path]:
        """Fetch every file, reporting progress over their total size."""
        fetched, before = [], 0

        def report(arrived: int, _: int = 0) -> None:
            if progress:
                progress(min(before + arrived, self.size), self.size)

        for path, file in self.files.items():
            fetched.append(self.fetch(path, report))
            report(file.bytes)
            before += file.bytes
        return fetched

    def _fetch_columns(self, path: str, target: Path, progress: Progress | None) -> None:
        """Verify the file in memory and save only its `keep` columns, even of a manual copy."""
        keep, expected = self.files[path].keep, self.files[path].sha256
        raw = target.read_bytes() if target.is_file() else b""
        if raw.startswith(f"{','.join(keep)}\n".encode()):
            return
        if hashlib.sha256(raw).hexdigest() != expected:
            raw = b"".join(self._chunks(path, progress))
        if hashlib.sha256(raw).hexdigest() != expected:
            raise self._wrong_checksum(path, len(raw))
        with _saving(target) as draft, draft.open("w", encoding="utf-8", newline="") as sink:
            writer = csv.DictWriter(sink, keep, extrasaction="ignore", lineterminator="\n")
            writer.writeheader()
            writer.writerows(csv.DictReader(io.StringIO(raw.decode(), newline="")))

    def _is_intact(self, path: str, local: Path) -> bool:
        expected = self.files[path].sha256
        return expected is None or sha256(local) == expected

    def _wrong_checksum(self, path: str, arrived: int) -> "DownloadError":
        if arrived < (expected := self.files[path].bytes):
            cause = f"as it was cut off at {arrived:,} of {expected:,} bytes"
        else:
            cause = "so it is not the file that Evenhand was built for"
        return self._failure(path, f"its checksum is wrong, {cause}")

    def _chunks(self, path: str, progress: Progress | None) -> Iterator[bytes]:
        sharing.refuse("download a file")
        origin = os.environ.get("EVENHAND_MIRROR") or _GITHUB
        remote = origin.startswith(("http://", "https://"))
        watch, arrived = _watch.get(), 0
        for chunk in (self._from_server if remote else self._from_folder)(path, origin):
            yield chunk
            arrived += len(chunk)
            sizes = arrived, max(arrived, self.files[path].bytes)
            if progress:
                progress(*sizes)
            if watch:
                watch(Path(path).name, *sizes)

    def _from_folder(self, path: str, origin: str) -> Iterator[bytes]:
        from urllib.request import url2pathname

        name = url2pathname(urlsplit(origin).path) if origin.startswith("file:") else origin
        try:
            with (Path(name).expanduser() / self.address(path)).open("rb") as file:
                yield from iter(partial(file.read, 1 << 18), b"")
        except OSError as error:
            cause = f"it cannot be read from the mirror {origin} ({error.strerror})"
            raise self._failure(path, cause) from error

    def _from_server(self, path: str, origin: str) -> Iterator[bytes]:
        import httpx

        url = f"{origin.rstrip('/')}/{quote(self.address(path))}"
        server = re.sub(r"//[^/]*@", "//", origin)  # A mirror's URL may hold a password.
        options: dict[str, Any] = {"timeout": httpx.Timeout(30, connect=10), "trust_env": False}
        try:
            options |= {"verify": network.tls(), "proxy": network.proxy_for(url)}
        except EvenhandError as error:
            raise self._failure(path, str(error).rstrip(".")) from error
        try:
            with httpx.stream("GET", url, follow_redirects=True, **options) as response:
                if not response.is_success:
                    raise self._failure(path, f"{server} answered {response.status_code}")
                yield from response.iter_bytes()
        except (httpx.ReadError, httpx.ReadTimeout, httpx.RemoteProtocolError) as error:
            raise self._failure(path, f"the connection to {server} was cut off") from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise self._failure(path, f"{server} could not be reached ({error})") from error

    def _failure(self, path: str, cause: str) -> "DownloadError":
        target = self.cached(path)
        if target.is_file() and not self._is_intact(path, target):
            cause += ", and the copy that is here has the wrong checksum"
        return DownloadError(
            f"Could not download {target.name} for {self.title}: {cause}. Try again, or fetch "
            f"{_GITHUB}/{quote(self.address(path))} on another machine and save it as {target}"
        )


class DownloadError(EvenhandError):
    """A catalogue file could not be downloaded."""


_GITHUB = "https://raw.githubusercontent.com"
_watch: ContextVar[Watcher | None] = ContextVar("watch", default=None)


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    """Report every download made inside the block, however deep in a probe or a loader."""
    token = _watch.set(watcher)
    try:
        yield
    finally:
        _watch.reset(token)


@contextmanager
def _saving(target: Path) -> Iterator[Path]:
    """Write `target` atomically, raising `DownloadError` if that fails."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with atomic.replacing(target) as draft:
            yield draft
    except OSError as error:
        raise DownloadError(
            f"Could not save {target.name} in {target.parent}: {error.strerror}."
        ) from error


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def catalogue() -> dict[str, Source]:
    return {
        path.stem: Source(name=path.stem, **data_files.read("catalogue", path.stem))
        for path in sorted((paths.DATA / "catalogue").glob("*.yaml"))
    }
