"""From a file's bytes to its text."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, Any

from evenhand.core.errors import EvenhandError
from evenhand.core.wording import size_in_words
from evenhand.files.tables import limits

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAVE_AS_UTF8 = 'Save it again as UTF-8 (in Excel, "CSV UTF-8").'


def first_bytes(path: Path, count: int = 8) -> bytes:
    """The start of a file that exists, can be read, and is within the size limit."""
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
    """The file's text, unpacked if it is gzipped, with every kind of line ending as `\\n`."""
    with _open_bytes(path) as file:
        stat = path.stat()
        encoding = _encoding(path, (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
        try:
            yield io.TextIOWrapper(file, encoding=encoding)
        except UnicodeError as error:
            raise EvenhandError(
                f"{path.name} is damaged or was cut off: it is not valid {encoding} text."
            ) from error


def read_text(path: Path) -> str:
    """A whole text file, in whichever encoding it was saved."""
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


def _chunks(path: Path) -> Iterator[bytes]:
    with _open_bytes(path) as file:
        while chunk := file.read(limits.MB):
            limits.check_unpacked(path, file.tell())
            yield chunk


@lru_cache(maxsize=256)
def _encoding(path: Path, version: tuple[int, ...]) -> str:
    """The whole file is checked, since its first accent may come in its last row."""
    start = next(_chunks(path), b"")[:4096]
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > max(len(start) // 16, 4 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    if len(re.findall(rb"[\x00-\x08\x0e-\x19]", start)) > len(start) // 20 + 1:
        raise EvenhandError(f"{path.name} is not a text file or a table that Evenhand can read.")

    decoder, is_plain, line = codecs.getincrementaldecoder("utf-8")(), True, 1
    for chunk in _chunks(path):
        try:
            is_plain &= decoder.decode(chunk).isascii()
        except UnicodeDecodeError as error:
            if is_plain and chunk.decode("utf-8", "ignore").isascii():
                return _legacy_encoding(path, chunk)
            _refuse_other_scripts(path, chunk)
            line += chunk.count(b"\n", 0, error.start)
            raise EvenhandError(
                f"{path.name} mixes UTF-8 with another encoding, first on line {line}. "
                + _SAVE_AS_UTF8
            ) from error
        line += chunk.count(b"\n")
    return "utf-8" if not decoder.getstate()[0] or not is_plain else "cp1252"


def _legacy_encoding(path: Path, sample: bytes) -> str:
    _refuse_other_scripts(path, sample)
    if re.search(rb"[\x81\x8d\x8f\x90\x9d]|[a-z][\x80\x87\x88\x89\x8e][a-z]", sample):
        raise EvenhandError(f"{path.name} is neither Unicode nor Windows-1252. {_SAVE_AS_UTF8}")
    return "cp1252"


def _refuse_other_scripts(path: Path, sample: bytes) -> None:
    """Western text has accents here and there; whole words of them are another code page."""
    stray = re.findall("[\udc80-\udcff]+", sample.decode("utf-8", "surrogateescape"))
    if 3 * sum(len(run) for run in stray if len(run) > 2) > sum(map(len, stray)):
        from charset_normalizer import from_bytes

        guess = from_bytes(sample).best()
        perhaps = f", perhaps {guess.encoding}," if guess else ""
        raise EvenhandError(
            f"{path.name} is in an old encoding{perhaps} that cannot be told for sure. "
            + _SAVE_AS_UTF8
        )
