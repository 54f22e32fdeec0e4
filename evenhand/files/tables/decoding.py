"""Decoding text files."""

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from evenhand.core.errors import EvenhandError
from evenhand.core.wording import size_in_words
from evenhand.files.tables import limits

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_SAMPLE_BYTES = 64 * 1024
_SAVE_AS_UTF8 = 'Save it again as UTF-8 (in Excel, "CSV UTF-8").'

CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1254": "Turkish",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "cp936": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
}


class _Reading(NamedTuple):
    encoding: str | None = None
    notes: list[str] | None = None


_reading: ContextVar[_Reading | None] = ContextVar("reading", default=None)


@contextmanager
def code_page(encoding: str | None = None) -> Iterator[list[str]]:
    """Yield a list that gains a sentence for each file read in the block that is not Unicode.

    Such files are read as `encoding`, or else as an outer block says, or else as Windows-1252.
    """
    try:
        b"a".decode(encoding or "ascii", "ignore")
    except (LookupError, UnicodeError):
        known = ", ".join(f"{name} ({title})" for name, title in CODE_PAGES.items())
        raise EvenhandError(f"There is no encoding {encoding!r}. Try one of {known}.") from None
    notes: list[str] = []
    token = _reading.set(_Reading(encoding or (_reading.get() or _Reading()).encoding, notes))
    try:
        yield notes
    finally:
        _reading.reset(token)


def is_unicode(content: bytes) -> bool:
    return (_detected(_sample([content])) or "").startswith("utf")


def example(content: bytes, encoding: str) -> str:
    """Return the first of the words whose letters depend most on the code page."""

    def readings(word: str) -> int:
        return len({word.encode(encoding, "replace").decode(x, "replace") for x in CODE_PAGES})

    text = _sample([content]).decode(encoding, "replace")
    words = dict.fromkeys(re.findall(r"\w{0,20}[^\x00-\x7f]\w{0,20}", text))
    return max(words, key=readings, default="")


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
            yield io.TextIOWrapper(file, encoding=_encoding(path, *_inspected(path, version)))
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


def _encoding(path: Path, detected: str | None, sample: bytes) -> str:
    """Return a file's encoding, and note a code page, which no library can tell from another."""
    if detected and detected.startswith("utf"):
        return "utf-8-sig" if detected == "utf_8" else detected
    chosen, notes = _reading.get() or _Reading()
    if not (encoding := chosen or detected):
        raise EvenhandError(
            f"{path.name} is not a text file, or is in an old encoding. {_SAVE_AS_UTF8} Or name "
            "its code page, as in --encoding cp1251."
        )
    title = f" ({CODE_PAGES[encoding]})" if encoding in CODE_PAGES else ""
    note = (
        f"{path.name} is not Unicode. It was read as {encoding}{title}, which gives words such as "
        f"“{example(sample, encoding)}”. If that is wrong, name another with --encoding."
    )
    if notes is not None and note not in notes:
        notes.append(note)
    return encoding


@lru_cache(maxsize=256)
def _inspected(path: Path, version: tuple[int, ...]) -> tuple[str | None, bytes]:
    def blocks() -> Iterator[bytes]:
        with _open_bytes(path) as file:
            while block := file.read(_SAMPLE_BYTES):
                limits.check_unpacked(path, file.tell())
                yield block

    return _detected(sample := _sample(blocks())), sample


def _detected(sample: bytes) -> str | None:
    from charset_normalizer import from_bytes

    match = from_bytes(sample, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    return None if match is None else match.encoding


def _sample(parts: Iterable[bytes]) -> bytes:
    """Return the first block that is not ASCII, which may be the file's last, or else the first."""
    sample = b""
    for part in parts:
        for start in range(0, len(part), _SAMPLE_BYTES):
            block = part[start : start + _SAMPLE_BYTES]
            if not sample or (sample.isascii() and not block.isascii()):
                sample = block
    if len(sample) == _SAMPLE_BYTES:
        while not sample[-2:].isascii():  # Do not end inside a character.
            sample = sample[:-2]
    return sample
