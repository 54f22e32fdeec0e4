"""Loading result files as one audit, atomically."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from evenhand import audit_file, ingest, probes
from evenhand.core import sharing
from evenhand.core.audit import Details
from evenhand.core.digest import digest
from evenhand.core.errors import EvenhandError
from evenhand.core.jobs import OnProgress
from evenhand.core.log import LogDescription
from evenhand.files import downloads, tables
from evenhand.files.tables import decoding
from evenhand.loaders import detect, filled, known_topics, sheets, studies
from evenhand.loaders.base import Format, LoadedTrial, Rejected
from evenhand.loaders.collector import Collector
from evenhand.loaders.copies import Copies
from evenhand.loaders.logs import load as logs
from evenhand.loaders.logs import table as log_table
from evenhand.loaders.mapping import Corrections, reasoning_mode
from evenhand.loaders.outcome import LeftOut, Loaded, save_rejected
from evenhand.loaders.set_ups import SetUps
from evenhand.loaders.table import AnyTable
from evenhand.store import archive, audits, staging
from evenhand.store.connection import transaction
from evenhand.traces.local import job as labelling

_READERS = 5
"""Raise it when a file may load differently, so that one loaded before is read again."""


def load(
    files: Iterable[str | Path],
    name: str | None = None,
    *,
    columns: Corrections | None = None,
    model: str | None = None,
    reasoning: str | None = None,
    sheet: str | None = None,
    log: LogDescription | None = None,
    by_header: Mapping[detect.Header, detect.Layout] | None = None,
    encoding: str | None = None,
    progress: OnProgress = lambda words, share: None,
) -> Loaded:
    """Load files or folders, in any known format or as plain tables, or a study by its name.

    `columns` corrects the guessed mapping from role to column, and `by_header` describes the
    files with each header. `model` and `reasoning` name the arm, in place of whatever the files
    say. `sheet` picks one sheet of a workbook. `log` is what else the owner says of a log of
    decisions. `encoding` is that of any file that is not Unicode.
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
            return load_study(str(found[0]), progress, name)
        return _queue_labelling(_open_archive(found[0], name, progress))

    arm = {"model": (model or "").strip(), "reasoning": reasoning and reasoning_mode(reasoning)}
    arm = {key: value for key, value in arm.items() if value}
    how = _How(arm, columns or None, by_header or {}, sheet, log or LogDescription(), encoding)
    with decoding.code_page(encoding) as notes:
        answers = filled.load(found, name, sheet, (columns or {}).get("reply"))
        loaded = answers or _load_files(found, name, how, progress)
    return replace(loaded, notes=[*loaded.notes, *notes])


class _How(NamedTuple):
    """What the user has said of how to read the files."""

    arm: Mapping[str, Any]
    columns: Corrections | None
    by_header: Mapping[detect.Header, detect.Layout]
    sheet: str | None
    log: LogDescription
    encoding: str | None


def _load_files(found: list[Path], name: str | None, how: _How, progress: OnProgress) -> Loaded:
    arm, columns, by_header, sheet, log, encoding = how
    lists = [topic.items[0].data for topic in known_topics.saved()]
    said = columns, list(by_header.items()), arm, sheet, encoding
    key = digest(sorted(map(downloads.sha256, found)), said, lists, _READERS)
    # What matched no probe is read again: its questions may have been downloaded since.
    if (earlier := _earlier(files_checksum=key)) and probes.OTHER not in earlier.audit.sets:
        with suppress(downloads.DownloadError):
            ingest.rescore(earlier.audit.id)
        return _queue_labelling(earlier)

    found, copies = _without_copies(found)
    with tempfile.TemporaryDirectory(prefix="evenhand-") as folder:
        parts = sheets.split(found, Path(folder), sheet)
        roles = {tables.header(role): (own or "",) for role, own in (columns or {}).items()}
        log = log.changed(columns=log.columns | roles, **arm)
        if detect.are_logs(parts, log):
            progress(f"Reading {_listed(parts)}", 0)
            loaded = logs.load(*log_table.read(parts), log, name, name_for(found), progress)
            return replace(loaded, notes=copies.notes)
        readers = detect.readers(parts, columns, by_header)
        notes = [reader.notes(path) for path, reader in readers.items()]
        details = Details(
            files=[path.name for path in found],
            files_checksum=key,
            credit=_joined([note.credit for note in notes]),
            caveat=_joined([note.caveat for note in notes]),
            notes=tuple(dict.fromkeys(one for note in notes for one in note.notes)),
            no_finding=any(note.no_finding for note in notes),
            behaviours=tuple({one.key: one for x in notes for one in x.behaviours}.values()),
            lessons=notes[0].lessons if len(notes) == 1 else {},
        )
        name = name or name_for(found)
        return _queue_labelling(_stream(readers, name, arm, details, copies, progress))


def load_study(study: str, progress: OnProgress, name: str | None = None) -> Loaded:
    """Download a public study, and load it with its credit and licence."""
    sharing.refuse("load a study")
    source, *needs = studies.parts(studies.get(study))
    files = studies.fetch(source, progress)
    for (path, remote), file in zip(source.files.items(), files, strict=True):
        if remote.sha256 is None and not detect.is_known(file):
            file.unlink()
            raise downloads.DownloadError(f"{source.address(path)} is not the expected file.")
    for need in needs:
        with suppress(downloads.DownloadError):  # Its trials then wait to be scored.
            studies.fetch(need, progress)
    loaded = load(files, name or source.title, progress=progress)
    details = Details(study=study, credit=studies.terms(source))
    return replace(loaded, audit=audits.update(loaded.audit.id, details=details))


def _without_copies(files: Sequence[Path]) -> tuple[list[Path], Copies]:
    first, copies = dict[str, Path](), Copies()
    for path in dict.fromkeys(files):
        if files[1:] and first.setdefault(downloads.sha256(path), path) != path:
            copies.files.append(path.name)
    return list(first.values()) or list(files), copies


def _queue_labelling(loaded: Loaded) -> Loaded:
    labelling.follow(loaded.audit.id)
    return loaded


def _stream(
    readers: Mapping[Path, Format],
    name: str,
    arm: Mapping[str, Any],
    details: Details,
    copies: Copies,
    progress: OnProgress,
) -> Loaded:
    set_ups = SetUps()
    with staging.staged(name, "loaded") as audit_id:
        with Collector(audit_id, sum(path.stat().st_size for path in readers)) as collector:
            rejected = _collect(readers, arm, collector, copies, set_ups, progress)
            progress(f"Scoring {collector.kept:,} trials", 1)
        if not collector.kept:
            causes = "".join(f" {row}" for row in rejected[:3])
            raise EvenhandError(f"No trial could be read from {_listed(list(readers))}.{causes}")
        save_rejected(audit_id, rejected)
        same: dict[str, Any] = {"trials_checksum": collector.fingerprint}
        usage = collector.usage_fingerprint
        details = details.merged(Details(**same, usage_checksum=usage, rejected=len(rejected)))
        is_corrected = any(isinstance(r, AnyTable) and r.corrections for r in readers.values())
        with transaction():
            earlier = _earlier(**same, usage_checksum=usage)
            if not (earlier or is_corrected):  # A stored audit may have no checksum of usage.
                earlier = _earlier(**same, usage_checksum="")
            if earlier:
                return earlier
            audit = audits.update(
                audit_id, state="done", sets=collector.sets, details=details, touch=True
            )
    columns = next((r.columns for r in readers.values() if isinstance(r, AnyTable)), {})
    notes = [advice for advice, _ in collector.advice.most_common(1)]
    notes += copies.notes + set_ups.notes
    return Loaded(audit, True, copies.rows, collector.waiting, columns, notes)


def _collect(
    readers: Mapping[Path, Format],
    arm: Mapping[str, Any],
    collector: Collector,
    copies: Copies,
    set_ups: SetUps,
    progress: OnProgress,
) -> list[LeftOut]:
    rejected = []

    def trials(path: Path, share: float) -> Iterator[LoadedTrial]:
        own = []
        for count, found in enumerate(readers[path].read(path)):
            if count % 1000 == 0:
                progress(f"Reading {path.name}: {collector.kept:,} trials", share)
            if isinstance(found, Rejected):
                own.append(LeftOut(path.name, found.row, found.reason))
            elif arm or found.settings is not None:
                yield found._replace(arm=set_ups.arm(found.arm._replace(**arm), found.settings))
            else:
                yield found
        rejected.extend(sorted(own))

    for place, path in enumerate(readers):
        for trial, content in copies.dropped_from(path.name, trials(path, place / len(readers))):
            collector.add(trial, content)
    return rejected


def _open_archive(path: Path, name: str | None, progress: OnProgress) -> Loaded:
    spec = archive.manifest(path).spec
    if spec and all(entry.probe in probes.all_probes() for entry in spec.probes):
        audit_file.parse(spec.as_json(), f"The audit in {path.name}")
    if earlier := _earlier(archive_checksum=(checksum := downloads.sha256(path))):
        return earlier
    audit, is_new = archive.read(
        path,
        name=name,
        details=Details(imported=True, archive_checksum=checksum, rejected=0),
        progress=lambda done, total: progress(f"Opening {path.name}", min(done / (total or 1), 1)),
    )
    examples_too = Details(imported=True) if audit.origin == "example" else None
    return Loaded(audits.update(audit.id, details=examples_too, touch=True), is_new)


def _earlier(**checksums: str) -> Loaded | None:
    for audit in audits.listing():
        if all(getattr(audit.details, name) == value for name, value in checksums.items()):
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
