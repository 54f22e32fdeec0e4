"""Finding the stimuli that an audit file names, and checking what it asks of them."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from evenhand import downloads, paths, probes, sharing
from evenhand.errors import EvenhandError
from evenhand.probes.base import Options, Probe
from evenhand.probes.trial import StimulusSet

_PLACEHOLDER = re.compile(r"\{[a-z_]\w*\}")


def gather(
    options: Options, *, seed: int, folder: Path
) -> tuple[list[StimulusSet], dict[str, str]]:
    """One probe's sets as the audit keeps them, and the sha256 of each file behind them."""
    probe = probes.get(options.probe)
    _check_template(probe, options.template)
    offered = {info.name.casefold(): info for info in probe.offered()}
    names = options.sets or [info.name for info in offered.values() if info.default]
    found: dict[str, StimulusSet] = {}
    checksums = {path.name: downloads.sha256(path) for path in _named_files(options, folder)}
    for name in dict.fromkeys(names):
        if info := offered.get(name.casefold()):
            loaded = [probe.load(info.name)]
            checksums |= _catalogue_checksums(info.source, info.name)
        else:
            path = _user_file(probe, name, folder)
            loaded = probe.read(path)
            checksums[path.name] = downloads.sha256(path)
        for stimuli in loaded:
            _check_name(probe, stimuli.info.name, found)
            found[stimuli.info.name] = probe.select(stimuli, options, seed=seed, folder=folder)
    if not any(stimuli.items for stimuli in found.values()):
        raise EvenhandError(f"The probe {probe.name} has nothing to ask. Name at least one set.")
    return list(found.values()), checksums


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
        raise EvenhandError(f"A {probe.set_noun} cannot be called 'all', as pooled scores are.")
    if name in taken:
        raise EvenhandError(
            f"The probe {probe.name} is given the {probe.set_noun} {name!r} twice. "
            "Leave one out, or rename the one in your file."
        )


def _user_file(probe: Probe[Any], name: str, folder: Path) -> Path:
    sharing.refuse("read a set from a file")
    saved = sorted(path for path in paths.home("sets", probe.name).iterdir() if path.is_file())
    for path in (folder / name, *(path for path in saved if name in (path.name, path.stem))):
        if _is_file(path):
            return path
    known = [*(info.name for info in probe.offered()), *(path.stem for path in saved)]
    close = get_close_matches(name, known, n=1)
    raise EvenhandError(
        f"The probe {probe.name} has no set {name!r}, and there is no such file in {folder}. "
        + (f"Did you mean {close[0]}?" if close else f"Its sets: {', '.join(known)}.")
    )


def _named_files(options: Options, folder: Path) -> Iterator[Path]:
    """Files that a probe's own options name, such as a list of identities."""
    for value in options.model_dump(exclude=set(Options.model_fields)).values():
        for name in value if isinstance(value, list) else [value]:
            if isinstance(name, str) and _is_file(folder / name):
                yield folder / name


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # Such as a name too long for the system.
        return False


def _catalogue_checksums(source_name: str, set_name: str) -> dict[str, str]:
    """A source that has a file for each set is credited with this set's alone."""
    if not source_name:
        return {}
    source = downloads.catalogue()[source_name]
    used = [path for path in source.files if Path(path).stem == set_name] or source.files
    return {
        source.address(path): source.files[path].sha256 or downloads.sha256(source.cached(path))
        for path in used
        if source.cached(path).is_file()
    }
