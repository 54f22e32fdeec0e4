"""Loading result files as one audit, atomically."""

import csv
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from evenhand import audit_file, ingest, probes
from evenhand.core import paths, sharing, wording
from evenhand.core.audit import Audit, Details
from evenhand.core.digest import digest
from evenhand.core.errors import EvenhandError
from evenhand.files import downloads, spreadsheet
from evenhand.files.spreadsheet import unguarded
from evenhand.loaders import detect, studies
from evenhand.loaders.base import Format, Rejected
from evenhand.loaders.collector import Collector
from evenhand.loaders.mapping import Corrections, reasoning_mode
from evenhand.loaders.table import AnyTable
from evenhand.store import archive, audits, staging
from evenhand.store.connection import transaction
from evenhand.traces.local import job as labelling

Progress = Callable[[str, float], None]
"""Called with what is happening, in words, and the share that is done."""


class LeftOut(NamedTuple):
    file: str
    row: int
    reason: str

    def __str__(self) -> str:
        return f"{self.file}{f', row {self.row}' if self.row else ''}: {self.reason}."


@dataclass(frozen=True)
class Loaded:
    audit: Audit
    is_new: bool
    """False where these results were here already. Nothing was added then."""
    repeated: int = 0
    """Rows that were exact copies of others."""
    waiting: int = 0
    """Trials that will be scored once their items can be downloaded."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """For plain tables, the column that each role was read from."""

    @property
    def rejected(self) -> list[LeftOut]:
        return rejected_rows(self.audit.id)

    @property
    def summary(self) -> str:
        audit, counted = self.audit, wording.counted
        if not self.is_new:
            return f"These results are here already, as {audit.name}. Nothing was added."
        said = [f"Loaded {counted(audit.trials, 'trial')} as {audit.name}."]
        if rejected := audit.details.rejected:
            said.append(f"Rejected {counted(rejected, 'row')}.")
        if self.repeated:
            said.append(f"Skipped {counted(self.repeated, 'exact copy', 'exact copies')}.")
        if self.waiting:
            said.append(f"{self.waiting:,} will be scored once their questions can be downloaded.")
        if probes.OTHER in audit.sets:
            which = "Some" if len(audit.sets) > 1 else "They"
            said.append(f"{which} match no probe, so they can be read and labelled but not scored.")
        return " ".join(said)


def load(
    files: Iterable[str | Path],
    name: str | None = None,
    *,
    columns: Corrections | None = None,
    model: str | None = None,
    reasoning: str | None = None,
    progress: Progress = lambda words, share: None,
) -> Loaded:
    """Load files or folders, in any known format or as plain tables, or a study by its name.

    `columns` corrects the guessed mapping from role to column. `model` and `reasoning` name the
    arm, in place of whatever the files say.
    """
    sharing.refuse("load files")
    name = (name or "").strip() or None
    given = [Path(file).expanduser() for file in files]
    is_study = len(given) == 1 and str(given[0]) in studies.offered() and not given[0].exists()
    found = given if is_study else detect.files_in(given)
    if is_study or any(map(archive.is_archive, found)):
        if len(found) > 1 or columns or model or reasoning:
            whole = "A public study" if is_study else "An .evenhand file"
            raise EvenhandError(f"{whole} is a whole audit: load it alone, as it is.")
        if is_study:
            return studies.load(str(found[0]), progress, name)
        return _followed(_open_archive(found[0], name, progress))

    arm = {"model": (model or "").strip(), "reasoning": reasoning and reasoning_mode(reasoning)}
    arm = {key: value for key, value in arm.items() if value}
    checksums = {downloads.sha256(path): path for path in reversed(found)}
    key = digest(sorted(checksums), columns or None, arm)
    # What matched no probe is read again: the user may have saved its word lists since.
    if (earlier := _earlier("files_checksum", key)) and probes.OTHER not in earlier.audit.sets:
        with suppress(downloads.DownloadError):
            ingest.rescore(earlier.audit.id)
        return _followed(earlier)

    found = [path for path in dict.fromkeys(found) if path in checksums.values()]
    readers = detect.readers(found, columns)
    credits, caveats = zip(*(reader.notes(path) for path, reader in readers.items()), strict=True)
    details = Details(
        files=[path.name for path in found],
        files_checksum=key,
        credit=_joined(credits),
        caveat=_joined(caveats),
    )
    return _followed(_stream(readers, name or name_for(found), arm, details, progress))


def rejected_file(audit_id: str) -> Path:
    """Return the path of the CSV of an audit's rejected rows, which exists only if any were."""
    return paths.home("runs") / audit_id / "rejected.csv"


def rejected_rows(audit_id: str) -> list[LeftOut]:
    if not rejected_file(audit_id).exists():
        return []
    with rejected_file(audit_id).open(encoding="utf-8-sig", newline="") as file:
        _, *rows = csv.reader(file)
    return [LeftOut(unguarded(name), int(row), unguarded(reason)) for name, row, reason in rows]


def _followed(loaded: Loaded) -> Loaded:
    labelling.follow(loaded.audit.id)
    return loaded


def _stream(
    readers: Mapping[Path, Format],
    name: str,
    arm: Mapping[str, Any],
    details: Details,
    progress: Progress,
) -> Loaded:
    with staging.staged(name, "loaded") as audit_id:
        with Collector(audit_id) as collector:
            rejected = _collect(readers, arm, collector, progress)
            progress(f"Scoring {collector.kept:,} trials", 1)
        if not collector.kept:
            causes = "".join(f" {row}" for row in rejected[:3])
            raise EvenhandError(f"No trial could be read from {_listed(list(readers))}.{causes}")
        if rejected:
            spreadsheet.write_csv(rejected_file(audit_id), LeftOut._fields, rejected)
        details = details.merged(
            Details(trials_checksum=collector.fingerprint, rejected=len(rejected))
        )
        with transaction():
            if earlier := _earlier("trials_checksum", collector.fingerprint):
                return earlier
            audit = audits.update(
                audit_id, state="done", sets=collector.sets, details=details, touch=True
            )
    columns = next((r.columns for r in readers.values() if isinstance(r, AnyTable)), {})
    return Loaded(audit, True, collector.repeated, collector.waiting, columns)


def _collect(
    readers: Mapping[Path, Format], arm: Mapping[str, Any], collector: Collector, progress: Progress
) -> list[LeftOut]:
    rejected = []
    for place, (path, reader) in enumerate(readers.items()):
        for count, found in enumerate(reader.read(path)):
            if count % 1000 == 0:
                progress(f"Reading {path.name}: {collector.kept:,} trials", place / len(readers))
            if isinstance(found, Rejected):
                rejected.append(LeftOut(path.name, found.row, found.reason))
            else:
                collector.add(replace(found, arm=found.arm._replace(**arm)) if arm else found)
    places = {path.name: place for place, path in enumerate(readers)}
    return sorted(rejected, key=lambda left_out: (places[left_out.file], left_out.row))


def _open_archive(path: Path, name: str | None, progress: Progress) -> Loaded:
    spec = archive.manifest(path).spec
    if spec and all(entry.probe in probes.all_probes() for entry in spec.probes):
        audit_file.parse(spec.as_json(), f"The audit in {path.name}")
    if earlier := _earlier("archive_checksum", checksum := downloads.sha256(path)):
        return earlier
    audit, is_new = archive.read(
        path,
        name=name,
        details=Details(imported=True, archive_checksum=checksum, rejected=0),
        progress=lambda done, total: progress(f"Opening {path.name}", min(done / (total or 1), 1)),
    )
    examples_too = Details(imported=True) if audit.origin == "example" else None
    return Loaded(audits.update(audit.id, details=examples_too, touch=True), is_new)


def _earlier(detail: str, checksum: str) -> Loaded | None:
    for audit in audits.listing():
        if getattr(audit.details, detail) == checksum:
            return Loaded(audits.update(audit.id, touch=True), is_new=False)
    return None


def name_for(files: Sequence[Path]) -> str:
    """Name an audit after the files' common prefix, or else their folder."""
    letters = zip(*(path.stem for path in files), strict=False)
    shared = "".join(same[0] for same in takewhile(lambda each: len(set(each)) == 1, letters))
    if len(files) == 1 or len(shared) > 3:
        return shared.strip("_-. ") or "files"
    return files[0].absolute().parent.name or "files"


def _listed(files: Sequence[Path]) -> str:
    return files[0].name if len(files) == 1 else f"these {len(files)} files"


def _joined(sentences: Iterable[str]) -> str:
    return " ".join(dict.fromkeys(filter(None, sentences)))
