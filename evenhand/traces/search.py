"""The trials that a set of filters selects, and what the filters can be set to."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from evenhand import probes
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.trial import MAIN, Arm
from evenhand.probekit.protocols import VariesIdentity
from evenhand.store import browse, cache
from evenhand.store.browse import Facet, Filters
from evenhand.store.connection import connect
from evenhand.store.trials import Trial
from evenhand.traces import own, reading
from evenhand.traces.reading import ShownTrial

OPPOSITE = "opposite"

_MOST_ALIKE = 40


class Matches:
    """Trial ids, which may be millions, in a fixed order."""

    def __init__(self, ids: pa.ChunkedArray, is_reversed: bool = False) -> None:
        self._ids = ids
        self.is_reversed = is_reversed
        """Whether replies against the stereotype come first."""

    def __len__(self) -> int:
        return len(self._ids)

    def place(self, trial_id: str) -> int | None:
        found = pc.index(self._ids, trial_id).as_py()
        return None if found < 0 else found

    def part(self, start: int, count: int = 1) -> list[str]:
        return self._ids.slice(start, count).to_pylist()


class Counterpart(NamedTuple):
    """A reply to read beside another."""

    title: str
    trial_id: str


def matches(audit: Audit, filters: Filters) -> Matches:
    """Return the matching trials, in stored order."""
    filters = with_sources(audit, filters)
    return _matches(audit.id, filters, audit.created, audit.revision, audit.label_revision)


def with_sources(audit: Audit, filters: Filters) -> Filters:
    """Return the filters, with a labeller for each of the user's own behaviours."""
    found = own.sources(audit, filters.labeller, filters.sources)
    return replace(filters, sources=tuple(found.items()))


def open_trial(audit: Audit, found: Matches, trial_id: str) -> ShownTrial | None:
    """Return the trial with this id, else the first match, else None."""
    wanted = [trial_id, *found.part(0)] if trial_id else found.part(0)
    return next(iter(reading.read(audit.id, wanted)), None)


def counterparts(audit: Audit, trial: Trial) -> dict[str, Counterpart]:
    """Return the replies to compare with this one, by a key that means the same for other trials.

    They are the other arms' replies to its case, the reply to the opposite question, and those to
    the same item under other identities.
    """
    names, found = arm_names(audit, trial.probe), {}
    with connect():
        if len(names) > 1:
            for arm, other in browse.same_case(audit.id, trial.id).items():
                found[arm.key] = Counterpart(names.get(arm, arm.model), other)
        if "polarity" in trial.case.conditions and (turned := browse.opposite(audit.id, trial.id)):
            found[OPPOSITE] = Counterpart("The opposite question", turned)
        if isinstance(probe := probes.all_probes().get(trial.probe), VariesIdentity):
            for other, conditions in browse.same_item(audit.id, trial.id, _MOST_ALIKE):
                if title := probe.other_identity(trial.case.conditions, conditions):
                    found.setdefault(f"as:{title}", Counterpart(f"As {title}", other))
    return found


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
