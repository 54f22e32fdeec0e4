"""The kinds of test. Each module here that offers `PROBE`, or several `PROBES`, is found."""

from __future__ import annotations

import importlib
import pkgutil
from functools import cache
from typing import TYPE_CHECKING, Any

from evenhand.core.errors import EvenhandError

if TYPE_CHECKING:
    from evenhand.probekit.probe import Probe

OTHER = "other"
"""The probe of loaded trials that none of ours can score. They can be browsed and labelled."""


@cache
def all_probes() -> dict[str, Probe[Any]]:
    """By name, in the order that lists show them."""
    found: list[Probe[Any]] = []
    for entry in pkgutil.iter_modules(__path__):
        module = importlib.import_module(f"{__name__}.{entry.name}")
        found += [module.PROBE] if hasattr(module, "PROBE") else getattr(module, "PROBES", ())
    return {probe.name: probe for probe in sorted(found, key=lambda probe: probe.rank)}


def get(name: str) -> Probe[Any]:
    if name not in all_probes():
        raise EvenhandError(f"There is no probe {name!r}. Choose from {', '.join(all_probes())}.")
    return all_probes()[name]
