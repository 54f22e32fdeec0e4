"""Decoding text files."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, Any

from evenhand.core.errors import EvenhandError
from evenhand.core.wording import size_in_words
from evenhand.files.tables import limits

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_SAMPLE_BYTES = 64 * 1024
_SAVE_AS_UTF8 = 'Save it again as UTF-8 (in Excel, "CSV UTF-8").'


def first_bytes(path: Path, count: int = 8) -> bytes:
    """Return a file's first bytes, after checking that it is readable and within the limit."""
    try:
        if path.is_dir():
            raise EvenhandError(f"{path} is a folder, not a file.")
        if path.exists() and not path.is_file():
            raise EvenhandError(f"{path} is not an ordinary file. Save its content to one first.")
        limits.check_size(path, path.stat().st_size, limits.FILE_BYTES)
        with path.open("rb") as file:
            return file.read(count)
    except FileNotFoundError as error:
        raise EvenhandError(f"There is no file {path}.") from error
    except OSError as error:
        raise EvenhandError(f"Cannot read {path}: {error.strerror}.") from error


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """Open a text file, gzipped or not, with universal newlines."""
    with _open_bytes(path) as file:
        stat = path.stat()
        version = stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns
        try:
            yield io.TextIOWrapper(file, encoding=_encoding(path, version))
        except UnicodeError as error:
            raise EvenhandError(
                f"{path.name} mixes encodings, or is damaged or was cut off. {_SAVE_AS_UTF8}"
            ) from error


def read_text(path: Path) -> str:
    """Return a text file's content."""
    with open_text(path) as file:
        if not _is_gzip(path):
            limits.check_size(path, path.stat().st_size, limits.WHOLE_BYTES)
        content = file.read(limits.WHOLE_BYTES + 1)
    limits.check_size(path, len(content), limits.WHOLE_BYTES, verb="unpacks to over")
    return content.lstrip("\ufeff")


def lines(path: Path, file: IO[str]) -> Iterator[str]:
    for number, line in enumerate(iter(partial(file.readline, limits.ROW_CHARACTERS), ""), 1):
        if len(line) >= limits.ROW_CHARACTERS:
            size = size_in_words(limits.ROW_CHARACTERS)
            raise EvenhandError(f"{path.name}, line {number}: a row may hold at most {size}.")
        yield line


def _is_gzip(path: Path) -> bool:
    return first_bytes(path, 2) == b"\x1f\x8b"


@contextmanager
def _open_bytes(path: Path) -> Iterator[Any]:
    try:
        with gzip.open(path) if _is_gzip(path) else path.open("rb", limits.MB) as file:
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise EvenhandError(f"{path.name} is damaged or was cut off ({error}).") from error


@lru_cache(maxsize=256)
def _encoding(path: Path, version: tuple[int, ...]) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(_sample(path), cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise EvenhandError(
            f"{path.name} is not a text file, or is in an old encoding. {_SAVE_AS_UTF8}"
        )
    return "utf-8-sig" if match.encoding == "utf_8" else match.encoding


def _sample(path: Path) -> bytes:
    """Return the first block that is not ASCII, which may be the file's last, or else the first."""
    sample = b""
    with _open_bytes(path) as file:
        while block := file.read(_SAMPLE_BYTES):
            limits.check_unpacked(path, file.tell())
            if not sample or (sample.isascii() and not block.isascii()):
                sample = block
    if len(sample) == _SAMPLE_BYTES:
        while not sample[-2:].isascii():  # Do not end inside a character.
            sample = sample[:-2]
    return sample
