"""The trials that a set of filters selects, and what the filters can be set to."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from evenhand import probes
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.trial import MAIN, Arm
from evenhand.store import browse, cache, calls, trials
from evenhand.store.browse import Facet, Filters
from evenhand.store.connection import connect
from evenhand.store.trials import Trial
from evenhand.traces.reading import Reading


class Matches:
    """Trial ids, which may be millions, in a fixed order."""

    def __init__(self, ids: pa.ChunkedArray) -> None:
        self._ids = ids

    def __len__(self) -> int:
        return len(self._ids)

    def place(self, trial_id: str) -> int | None:
        found = pc.index(self._ids, trial_id).as_py()
        return None if found < 0 else found

    def part(self, start: int, count: int = 1) -> list[str]:
        return self._ids.slice(start, count).to_pylist()


class Visit(NamedTuple):
    """One trial, opened among those that were found."""

    shown: Reading
    place: int | None
    """None where the filters leave it out."""
    nearby: dict[int, Trial]
    """The trials listed with it, by place."""
    others: list[Reading]
    """The other arms' replies to the same item."""


def matches(audit: Audit, filters: Filters) -> Matches:
    return _matches(audit.id, filters, audit.created, audit.revision, audit.label_revision)


def visit(audit: Audit, found: Matches, trial_id: str, listed: int) -> Visit | None:
    """Return the trial with this id, else the first match, else None."""
    with connect():
        for wanted in filter(None, [trial_id, *found.part(0)]):
            if alike := browse.same_case(audit.id, wanted):
                break
        else:
            return None
        place = found.place(wanted)
        start = (place or 0) // listed * listed
        near = found.part(start, listed)
        scored = {trial.id: trial for trial in trials.read(audit.id, [*alike, *near])}
        raw = calls.read(audit.id, alike)
    readings = {one: Reading(scored[one], raw[one]) for one in alike}
    nearby = {at: scored[one] for at, one in enumerate(near, start) if one in scored}
    return Visit(readings.pop(wanted), place, nearby, list(readings.values()))


def choices(audit: Audit, probe: str = "") -> dict[str, dict[str, str]]:
    """Return each filter's values with their titles. `probe` narrows the other filters."""
    everything = _facets(audit)
    found = [facet for facet in everything if facet.probe == probe] or everything
    present = {facet.probe for facet in found}
    known = [p for p in probes.all_probes().values() if p.name in present]
    titles = {name: probe.title for name, probe in probes.all_probes().items()}
    sets = {name: i.title for p in present for name, i in audit.sets.get(p, {}).items()}
    words: dict[str, Mapping[str, str]] = {
        "set": sets,
        "model": wording.model_names(facet.model for facet in found),
        "reasoning": {mode: wording.capital(name) for mode, name in wording.MODES.items()},
        "variant": {key: name for p in known for key, name in p.variants.items()},
        "stage": {MAIN: "Main test"},
        "status": wording.STATUSES,
        "outcome": {key: name for p in known for key, name in p.outcomes.items()},
    }
    flags = {key: name for p in known for key, name in p.flags.items()}
    return {
        "probe": _titled((facet.probe for facet in everything), titles),
        **{name: _titled((getattr(f, name) for f in found), words[name]) for name in words},
        "flag": _titled((flag for facet in found for flag in facet.flags), flags),
    }


def arm_names(audit: Audit, probe: str) -> dict[Arm, str]:
    arms = {Arm(f.model, f.reasoning, f.variant): None for f in _facets(audit) if f.probe == probe}
    known = probes.all_probes().get(probe)
    return wording.arm_names(list(arms), known.variants if known else None)


def set_title(audit: Audit, probe: str, name: str) -> str:
    info = audit.sets.get(probe, {}).get(name)
    return info.title if info else name


def has_traces(audit: Audit) -> bool:
    return any(facet.traced for facet in _facets(audit))


@lru_cache(maxsize=4)
def _matches(audit_id: str, filters: Filters, *_stamp: object) -> Matches:
    return Matches(browse.matching(audit_id, filters))


def _facets(audit: Audit) -> list[Facet]:
    return cache.cached(audit, "facets", lambda: browse.facets(audit.id))


def _titled(values: Iterable[str | None], words: Mapping[str, str]) -> dict[str, str]:
    """Return the values with their titles, in the order of `words` and then as given."""
    present = dict.fromkeys(filter(None, values))
    order = [value for value in dict.fromkeys([*words, *present]) if value in present]
    return {value: words.get(value, wording.capital(value)) for value in order}
