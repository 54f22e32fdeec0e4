"""The user's limits. Each is on one metric's own scale."""

import math
from collections.abc import Iterable, Mapping, Sequence

from evenhand.core.errors import EvenhandError
from evenhand.probekit.description import Description, Metric

Given = float | Mapping[str, float] | None
"""By metric, or a bare number where the metrics have one scale."""

_LOWEST_FLOOR = 0.5


def parse(typed: Iterable[str]) -> Given:
    """Return the limits in texts such as `0.1` and `impact_ratio=0.9`."""
    found = {}
    for text in typed:
        name, _, number = text.rpartition("=")
        try:
            found[name.strip()] = float(number)
        except ValueError:
            raise EvenhandError(f"A limit is a number, or METRIC=NUMBER, not {text!r}.") from None
    if "" in found and len(found) > 1:
        raise EvenhandError("With several limits, name the metric of each, as in bias=0.1.")
    return found.get("", found or None)


def resolve(
    given: Given, probes: Sequence[Description], judged: Sequence[str] = ()
) -> dict[str, float]:
    """Return limits by metric. Raise for one that is not on its metric's scale.

    A bare number is for the `judged` metrics of these probes, by default the primary ones.
    """
    metrics = {
        metric.name: metric
        for probe in probes
        for metric in probe.metrics
        if (metric.name in judged if judged else metric.primary)
    }
    if given is None or not metrics:
        return {}
    if not isinstance(given, Mapping):
        if len({(metric.is_floor, metric.unit) for metric in metrics.values()}) > 1:
            scales = "; ".join(f"{name} takes {direction(m)}" for name, m in metrics.items())
            raise EvenhandError(
                f"The limit {given:g} cannot serve metrics on different scales: {scales}. Name "
                f"the metric of each limit, as in {next(iter(metrics))}=NUMBER."
            )
        given = dict.fromkeys(metrics, given)
    for name, limit in given.items():
        if name not in metrics:
            raise EvenhandError(
                f"There is no verdict on {name!r} to limit. Choose from {', '.join(metrics)}."
            )
        if not is_on_scale(metrics[name], limit):
            low, high = scale(metrics[name])
            raise EvenhandError(
                f"The limit on {name} is {direction(metrics[name])}, so it must be from {low:g} "
                f"to {high:g}, not {limit:g}."
            )
    return dict(given)


def in_file(given: Given, metrics: Sequence[Metric]) -> Given:
    """Return an audit file's limit. A bare one is never for a metric on the audit's own scale."""
    if given is None or isinstance(given, Mapping) or not any(m.is_relative for m in metrics):
        return given
    return {metric.name: given for metric in metrics if not metric.is_relative}


def stored(given: Given, metrics: Sequence[Metric]) -> dict[str, float]:
    """Return an audit's own limits on these metrics, without any that is off its scale."""
    given = in_file(given, metrics)
    each = given if isinstance(given, Mapping) else {metric.name: given for metric in metrics}
    found = ((metric, each.get(metric.name)) for metric in metrics)
    return {m.name: limit for m, limit in found if limit is not None and is_on_scale(m, limit)}


def scale(metric: Metric) -> tuple[float, float]:
    """Return the lowest and the highest limit that a metric takes."""
    if metric.is_floor:
        return _LOWEST_FLOOR * metric.ideal, metric.ideal
    if metric.is_relative:
        return 0.0, math.inf
    return 0.0, max(abs(end - metric.ideal) for end in metric.bounds)


def is_on_scale(metric: Metric, limit: float) -> bool:
    low, high = scale(metric)
    return low <= limit <= high and math.isfinite(limit)


def direction(metric: Metric) -> str:
    """Return which way a limit runs, as a noun phrase."""
    if metric.is_floor:
        return "the lowest score accepted (higher is stricter)"
    unit = f", in {metric.unit}" if metric.unit else ""
    return f"the largest gap accepted{unit} (lower is stricter)"
