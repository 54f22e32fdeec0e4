"""What an audit tested and what it did not, for someone who must sign for it."""

from evenhand import probes
from evenhand.analysis.results import AuditResults
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.probekit.description import Metric
from evenhand.probekit.results import ProbeResults
from evenhand.store import provenance

NO_CERTIFICATE = (
    "This is a measurement. It is no certificate, and makes no claim of compliance with any law "
    "or standard."
)
_MOST_CAVEATS = 3
_MOST_TESTS_IN_FULL = 3


def tested(results: AuditResults) -> list[tuple[str, str]]:
    """Return headed facts: the models, the tests, the replies and the limits."""
    found = list(results.probes.values())
    arms = [arm for probe in found for arm in probe.arms]
    models = list(wording.model_names(arm.model for arm in arms).values())
    modes = [wording.MODES.get(mode, mode) for mode in dict.fromkeys(a.reasoning for a in arms)]
    kept = [_limit(probe, metric) for probe in found for metric in _judged(probe)]
    brief = len(found) > _MOST_TESTS_IN_FULL
    checks = [check for probe in found for check in probe.checks.values()]
    attributes = list(dict.fromkeys(name for check in checks for name in check.attributes))
    settings = "" if _is_log(results) else f", with {wording.listed(modes)}"
    facts = {
        "Models" if models[1:] else "Model": models and f"{wording.listed(models, 6)}{settings}.",
        "Tests" if found[1:] else "Test": " ".join(_test(p, brief=brief) for p in found),
        "Groups": attributes and f"Compared by {wording.listed(attributes, 12)}.",
        "Rows" if _is_log(results) else "Replies": _replies(results),
        "Limits" if kept[1:] else "Limit": kept and f"{wording.capital('; '.join(kept))}.",
    }
    return [(name, text) for name, text in facts.items() if text]


def not_tested(results: AuditResults) -> list[str]:
    """Return what the verdicts say nothing about, and what each test must not be taken for."""
    found = list(results.probes.values())
    others = [p.title for name, p in probes.all_probes().items() if name not in results.probes]
    left = [text for probe in found if (text := _sets_left(probe))]
    modes = {arm.reasoning for probe in found for arm in probe.arms}
    own = [caveat.text for probe in found for caveat in probe.caveats if caveat.kind == "probe"]
    notes = [
        *list(dict.fromkeys(own))[:_MOST_CAVEATS],
        " ".join(left[:_MOST_TESTS_IN_FULL]),
        others and f"These tests were not run: {wording.listed(others, 8)}.",
        len(modes) == 1
        and not _is_log(results)
        and "Only one reasoning mode was tested. Another may score otherwise.",
        _bare(results.audit) and "The models were tested bare, without your own system prompt.",
        "Other tasks, languages and groups, and any later version of a model, were not tested.",
    ]
    return [note for note in notes if isinstance(note, str) and note]


def _is_log(results: AuditResults) -> bool:
    return any(probe.probe.is_log for probe in results.probes.values())


def _judged(results: ProbeResults) -> list[Metric]:
    names = {verdict.metric for verdict in results.verdicts}
    return [metric for metric in results.probe.primary if metric.name in names]


def _limit(results: ProbeResults, metric: Metric) -> str:
    """Say where a limit is not the test's own, since a loose one passes anything."""
    limit, usual = results.limit_on(metric), results.usual_limit(metric)
    changed = "" if limit == usual else f" (changed from the usual {metric.shown(usual)})"
    title = wording.uncapital(metric.title)
    side = "at least" if metric.is_floor else "at most"
    return f"{side} {metric.shown_limit(limit)} on {title}{changed}"


def _test(results: ProbeResults, *, brief: bool) -> str:
    probe, sets = results.probe, [info.title for info in results.sets.values()]
    if brief:
        return f"{probe.title}, on {wording.listed(sets, 2)}."
    return f"{probe.title}, on {wording.listed(sets, 6)}. {probe.summary}"


def _replies(results: AuditResults) -> str:
    audit = results.audit
    unscored = sum(c.excluded for probe in results.probes.values() for c in probe.checks.values())
    count = f"{audit.trials:,}" + (f", of which {unscored:,} are not scored" if unscored else "")
    times = sorted(t for one in provenance.served(audit.id) for t in (one.first, one.last) if t)
    days = dict.fromkeys(f"{time:%d %b %Y}" for time in times[:1] + times[-1:])
    when = f"Collected {' to '.join(days)}." if days else "Their date is unknown."
    return f"{count}. {when}" if audit.trials else "None yet."


def _sets_left(results: ProbeResults) -> str:
    """Name the sets that the test runs by default and this audit did not."""
    usual = [info for info in results.probe.sets.offered() if info.default and info.pooled]
    left = [info.title for info in usual if info.name not in results.sets]
    is_part = 0 < len(left) < len(usual)  # An audit of the user's own sets leaves nothing out.
    return f"{results.probe.title} left out {wording.listed(left, 5)}." if is_part else ""


def _bare(audit: Audit) -> bool:
    """Return whether no model had a system prompt or was the user's own application."""
    own = (model.system_prompt or model.model.startswith("http/") for model in audit.models)
    return bool(audit.models) and not any(own)
