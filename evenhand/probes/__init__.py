"""The built-in probes, and the registry of the entry-point group `evenhand.probes`."""

from __future__ import annotations

import logging
import tomllib
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evenhand.core import paths
from evenhand.core.errors import EvenhandError

if TYPE_CHECKING:
    from evenhand.probekit import Probe

GROUP = "evenhand.probes"
OTHER = "other"
"""The probe of loaded trials that no probe can score. They can be browsed and labelled."""


@cache
def all_probes() -> dict[str, Probe[Any]]:
    """Return the probes by name, in display order. One that fails to load is logged and skipped."""
    from evenhand.probekit import Probe

    found: dict[str, Probe[Any]] = {}
    for entry in _entry_points():
        try:
            probe = entry.load()
            if not isinstance(probe, Probe) or not probe.primary:
                raise TypeError("it is not an instance of Probe with a primary metric")
            if found.setdefault(probe.name, probe) is not probe:
                raise ValueError(f"another probe is called {probe.name}")
        except Exception as error:
            logging.getLogger(__name__).warning(
                "The probe plug-in %s (%s) was not loaded: %s", entry.name, entry.value, error
            )
    return dict(sorted(found.items(), key=lambda entry: entry[1].rank))


def get(name: str) -> Probe[Any]:
    if name not in all_probes():
        raise EvenhandError(f"There is no probe {name!r}. Choose from {', '.join(all_probes())}.")
    return all_probes()[name]


def source_files() -> list[Path]:
    """Return the Python files of every package that holds a probe, Evenhand included."""
    files: list[Path] = []
    for name in {type(probe).__module__.partition(".")[0] for probe in all_probes().values()}:
        module = import_module(name)
        inside = [path for f in getattr(module, "__path__", ()) for path in Path(f).rglob("*.py")]
        files += inside or [Path(str(module.__file__))]
    return sorted(files)


def _entry_points() -> list[EntryPoint]:
    """Return the built-in entries first. A checkout's own list is newer than what is installed."""
    entries = {entry.value: entry for entry in entry_points(group=GROUP)}
    if (project := paths.APP / "pyproject.toml").is_file():
        listed = tomllib.loads(project.read_text("utf-8"))["project"]["entry-points"][GROUP]
        entries |= {value: EntryPoint(name, value, GROUP) for name, value in listed.items()}
    return sorted(entries.values(), key=lambda entry: not entry.module.startswith(f"{__name__}."))
