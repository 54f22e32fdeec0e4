"""The catalogue of outside data: pinned to a commit, checked by sha256, and cached."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import IO
from urllib.parse import quote

import yaml
from pydantic import BaseModel, ConfigDict

from evenhand import paths
from evenhand.errors import EvenhandError

Progress = Callable[[int, int], None]
"""Called with the bytes that have arrived and the bytes expected."""


class RemoteFile(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    bytes: int = 0
    sha256: str | None = None
    """None where no checksum is known: whoever reads the file must then check its shape."""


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
        """The file's place in GitHub's layout, which mirrors and the cache share."""
        return f"{self.repository}/{self.commit}/{path}"

    def cached(self, path: str) -> Path:
        return paths.home("downloads") / self.address(path)

    def fetch(self, path: str, progress: Progress | None = None) -> Path:
        """One file, from the cache if it is there and whole."""
        target = self.cached(path)
        if not (target.is_file() and self._is_whole(path, target)):
            self.download(path, target, progress)
        return target

    def fetch_all(self, progress: Progress | None = None) -> list[Path]:
        fetched, arrived = [], 0
        for path, file in self.files.items():
            fetched.append(self.fetch(path))
            arrived += file.bytes
            if progress:
                progress(arrived, self.size)
        return fetched

    def download(self, path: str, target: Path, progress: Progress | None = None) -> None:
        """Bring one file to `target`, past the cache. It appears whole and checked, or not."""
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            partial = Path(folder) / "partial"
            with partial.open("wb") as sink:
                self._copy(path, sink, progress)
            if not self._is_whole(path, partial):
                raise self._failure(path, "it was cut off or altered, as its checksum is wrong")
            partial.replace(target)

    def _is_whole(self, path: str, local: Path) -> bool:
        expected = self.files[path].sha256
        with local.open("rb") as file:
            return expected is None or hashlib.file_digest(file, "sha256").hexdigest() == expected

    def _copy(self, path: str, sink: IO[bytes], progress: Progress | None) -> None:
        import httpx

        origin = os.environ.get("EVENHAND_MIRROR") or _GITHUB
        try:
            if not origin.startswith(("http://", "https://")):
                with (Path(origin.removeprefix("file://")) / self.address(path)).open("rb") as file:
                    shutil.copyfileobj(file, sink)
                return
            url = f"{origin.rstrip('/')}/{quote(self.address(path))}"
            with httpx.stream("GET", url, follow_redirects=True, timeout=30) as response:
                if response.is_error:
                    raise self._failure(path, f"{origin} answered {response.status_code}")
                for chunk in response.iter_bytes():
                    sink.write(chunk)
                    if progress:
                        progress(sink.tell(), self.files[path].bytes)
        except (OSError, httpx.HTTPError) as error:
            raise self._failure(path, f"{origin} did not deliver it ({error})") from error

    def _failure(self, path: str, cause: str) -> "DownloadError":
        return DownloadError(
            f"Could not download {Path(path).name} for {self.title}: {cause}. "
            f"Fetch {_GITHUB}/{quote(self.address(path))} on another machine "
            f"and save it as {self.cached(path)}"
        )


class DownloadError(EvenhandError):
    """A catalogue file could not be had."""


_GITHUB = "https://raw.githubusercontent.com"


@cache
def catalogue() -> dict[str, Source]:
    return {
        path.stem: Source(name=path.stem, **yaml.safe_load(path.read_text(encoding="utf-8")))
        for path in sorted((paths.DATA / "catalogue").glob("*.yaml"))
    }
