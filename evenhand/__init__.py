"""Audit language models for social bias, with reasoning on and off.

The names in `__all__` are the public API. Each is imported on first use, so commands start fast.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from evenhand.core.errors import EvenhandError

if TYPE_CHECKING:
    from evenhand.api.audits import (
        audits,
        compare,
        labels,
        load,
        plan,
        query,
        run,
        save,
        scores,
        trials,
        verdict,
    )
    from evenhand.api.voting import Decision, Sample, vote

__all__ = [
    "Decision",
    "EvenhandError",
    "Sample",
    "audits",
    "compare",
    "labels",
    "load",
    "plan",
    "query",
    "run",
    "save",
    "scores",
    "trials",
    "verdict",
    "vote",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    is_voting = name in ("Decision", "Sample", "vote")
    return getattr(import_module(".api.voting" if is_voting else ".api.audits", __name__), name)


def __dir__() -> list[str]:
    return __all__
