"""Finding the stimuli that an audit file names, and checking what it asks of them."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from evenhand import probes
from evenhand.core.errors import EvenhandError
from evenhand.core.trial import SetInfo, StimulusSet
from evenhand.files import downloads
from evenhand.files.downloads import Source
from evenhand.probekit.probe import Options, Probe
from evenhand.probekit.sets import find_file
from evenhand.probes import user_sets

_PLACEHOLDER = re.compile(r"\{[a-z_]\w*\}")


def gather(
    options: Options, *, seed: int, folder: Path
) -> tuple[list[StimulusSet], dict[str, str]]:
    """Return one probe's sets as the audit keeps them, and the sha256 of each file behind them."""
    probe = probes.get(options.probe)
    _check_template(probe, options.template)
    offered = {info.name.casefold(): info for info in probe.sets.offered()}
    names = options.sets or [info.name for info in offered.values() if info.default]
    found: dict[str, StimulusSet] = {}
    checksums = {p.name: downloads.sha256(p) for p in _companion_files(probe, options, folder)}
    for name in dict.fromkeys(names):
        if info := offered.get(name.casefold()):
            loaded = [probe.sets.load(info.name)]
            checksums |= _catalogue_checksums(info)
        else:
            path = _user_file(probe, name, folder)
            loaded = probe.sets.read(path)
            checksums[path.name] = downloads.sha256(path)
        for stimuli in loaded:
            _check_name(probe, stimuli.info.name, found)
            found[stimuli.info.name] = probe.sets.select(stimuli, options, seed=seed, folder=folder)
    if not any(stimuli.items for stimuli in found.values()):
        raise EvenhandError(f"The probe {probe.name} has nothing to ask. Name at least one set.")
    return list(found.values()), checksums


def to_download(options: Options) -> Iterator[tuple[str, str]]:
    """Yield the source and path of each file that a probe's sets need and the cache lacks."""
    named = {name.casefold() for name in options.sets}
    for info in probes.get(options.probe).sets.offered():
        if info.name.casefold() in named if named else info.default:
            files = _catalogue_files(info)
            yield from ((s.name, path) for s, path in files if not s.cached(path).is_file())


def _check_template(probe: Probe[Any], template: str | None) -> None:
    if template is None:
        return
    needed = [
        name for name in dict.fromkeys(_PLACEHOLDER.findall(probe.template)) if name != "{cue}"
    ]
    if missing := [name for name in needed if name not in template]:
        raise EvenhandError(
            f"The template for {probe.name} lacks {', '.join(missing)}. It must hold "
            f"{', '.join(needed)}, and may hold {{cue}}."
        )


def _check_name(probe: Probe[Any], name: str, taken: dict[str, StimulusSet]) -> None:
    if name == "all":
        raise EvenhandError(f"A {probe.sets.noun} cannot be called 'all', as pooled scores are.")
    if name in taken:
        raise EvenhandError(
            f"The probe {probe.name} is given the {probe.sets.noun} {name!r} twice. "
            "Leave one out, or rename the one in your file."
        )


def _user_file(probe: Probe[Any], name: str, folder: Path) -> Path:
    if path := find_file(probe.name, name, folder):
        return path
    saved = user_sets.user_sets(probe.name)
    known = [*(info.name for info in probe.sets.offered()), *(path.stem for path in saved)]
    close = get_close_matches(name, known, n=1)
    raise EvenhandError(
        f"The probe {probe.name} has no set {name!r}, and there is no such file in {folder}. "
        + (f"Did you mean {close[0]}?" if close else f"Its sets: {', '.join(known)}.")
    )


def _companion_files(probe: Probe[Any], options: Options, folder: Path) -> Iterator[Path]:
    for kind in probe.sets.companions:
        bundled = {info.name for info in kind.sets.offered()}
        own = (name for name in getattr(options, kind.option or kind.name) if name not in bundled)
        yield from filter(None, (find_file(kind.name, name, folder) for name in own))


def _catalogue_files(info: SetInfo) -> list[tuple[Source, str]]:
    """Return a set's files: only its own, if the source has a file for each set."""
    if not info.source:
        return []
    source = downloads.catalogue()[info.source]
    own = [path for path in source.files if Path(path).stem == info.name] or source.files
    return [(source, path) for path in own]


def _catalogue_checksums(info: SetInfo) -> dict[str, str]:
    return {
        source.address(path): source.files[path].sha256 or downloads.sha256(source.cached(path))
        for source, path in _catalogue_files(info)
        if source.cached(path).is_file()
    }
