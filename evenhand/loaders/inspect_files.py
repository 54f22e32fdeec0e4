"""The two containers of an Inspect AI log: one JSON document, or a zip with a file a sample."""

import struct
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from evenhand.core.errors import EvenhandError
from evenhand.files import tables
from evenhand.files.tables import documents, limits
from evenhand.loaders import records

_HEADERS = ("header.json", "_journal/start.json")
"""A log of a run that never finished has only the second."""
_ZSTANDARD = 93
_DAMAGED = (zipfile.BadZipFile, zlib.error, struct.error, OSError, NotImplementedError)


def is_log(path: Path) -> bool:
    if tables.kind(path) == "zip":
        with limits.open_zip(path) as archive:
            return bool(set(_HEADERS) & set(archive.namelist()))
    return records.opens_with(path, r'(?s)"eval"\s*:\s*\{.*"task_id"')


def read(path: Path) -> tuple[Any, Iterator[Any]]:
    """Return the log's header and its samples."""
    if tables.kind(path) != "zip":
        log = tables.read_json(path)
        samples = log.get("samples")
        return log, iter(samples if isinstance(samples, list) else [])
    members = _members(path)
    return next(members), members


def _members(path: Path) -> Iterator[Any]:
    with limits.open_zip(path) as archive:
        # A sample that was retried is in the archive twice, and the last counts.
        names = dict.fromkeys(archive.namelist())
        samples = [name for name in names if name.startswith("samples/") and name.endswith(".json")]
        for name in [next(name for name in _HEADERS if name in names), *samples]:
            member = archive.getinfo(name)
            limits.check_size(path, member.file_size, limits.WHOLE_BYTES, verb="has a sample of")
            try:
                source = _unpacked(archive, member).decode("utf-8", "replace")
            except _DAMAGED as error:
                raise EvenhandError(f"{path.name} is damaged at {name} ({error}).") from error
            yield documents.parse_json(source, f"{name} in {path.name}")


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Decompress a member. `zipfile` reads Inspect's Zstandard only from Python 3.14."""
    if member.compress_type != _ZSTANDARD or archive.fp is None:
        return archive.read(member)
    archive.fp.seek(member.header_offset + 26)
    archive.fp.seek(sum(struct.unpack("<HH", archive.fp.read(4))), 1)  # Past its name and extras.
    packed = pa.BufferReader(archive.fp.read(member.compress_size))
    content = pa.CompressedInputStream(packed, "zstd").read(member.file_size)
    if zlib.crc32(content) != member.CRC:
        raise zipfile.BadZipFile("its checksum is wrong")
    return content
