"""Size limits for input files, checked before reading."""

import zipfile
from pathlib import Path

from evenhand.core.errors import EvenhandError
from evenhand.core.wording import size_in_words

MB = 1024**2
GB = 1024**3

FILE_BYTES = 20 * GB
"""A file that is read row by row, and all that an archive unpacks to."""
WHOLE_BYTES = 512 * MB
"""A document that has to be held in memory whole."""
ROW_CHARACTERS = 16 * MB
ROWS = 20_000_000
COLUMNS = 2_000
NESTING = 100
ARCHIVE_MEMBERS = 1_000_000
ARCHIVE_RATIO = 1_000
"""How many times its own size an archive may unpack to, once that is over `WHOLE_BYTES`."""


def check_size(path: Path, size: int, limit: int, *, verb: str = "holds") -> None:
    if size > limit:
        raise EvenhandError(
            f"{path.name} {verb} {size_in_words(size)}, and the limit is {size_in_words(limit)}. "
            "Split it into smaller files."
        )


def check_shape(path: Path, *, rows: int = 0, columns: int = 0) -> None:
    if rows > ROWS:
        raise EvenhandError(f"{path.name} has more than {ROWS:,} rows.")
    if columns > COLUMNS:
        raise EvenhandError(f"{path.name} has more than {COLUMNS:,} columns.")


def check_unpacked(path: Path, size: int) -> None:
    limit = min(FILE_BYTES, max(WHOLE_BYTES, ARCHIVE_RATIO * path.stat().st_size))
    check_size(path, size, limit, verb="unpacks to")


def open_zip(path: Path) -> zipfile.ZipFile:
    """Open a zip archive, after checking its size and number of members."""
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError) as error:
        raise EvenhandError(f"{path.name} is damaged or was cut off ({error}).") from error
    try:
        members = archive.infolist()
        if len(members) > ARCHIVE_MEMBERS:
            raise EvenhandError(f"{path.name} holds more than {ARCHIVE_MEMBERS:,} files.")
        if any(member.flag_bits & 1 for member in members):
            raise EvenhandError(f"{path.name} has a password. Save it again without one.")
        check_unpacked(path, sum(member.file_size for member in members))
    except EvenhandError:
        archive.close()
        raise
    return archive
