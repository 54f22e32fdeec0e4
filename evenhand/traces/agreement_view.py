"""The summary sentence, kappa chart and confusion table for two labellers."""

import pandas as pd

from evenhand.charts import palette
from evenhand.charts.dots import Dot, dot_chart
from evenhand.charts.frame import Axis
from evenhand.charts.palette import Series
from evenhand.charts.views import Chart, Table, View
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.behaviours import BEHAVIOURS, is_person
from evenhand.traces import labels, reliability
from evenhand.traces.agreement import Agreement

_PUBLISHED = Series("Published: BiasTrace's judge and people", palette.GREY, "diamond-open")


def finding(pair: Agreement) -> str:
    both, traces = _both(pair), wording.counted(pair.traces, "trace")
    if not pair.traces:
        return f"No trace has been labelled by both {both}."
    if pair.mean is None:
        return f"Kappa is undefined: {both} gave one and the same answer throughout {traces}."
    return f"On {traces}, {both} agree with a mean kappa of {wording.number(pair.mean)}."


def views(audit: Audit, pair: Agreement) -> list[View]:
    return [_kappas(audit, pair), _counts(pair)]


def _kappas(audit: Audit, pair: Agreement) -> Chart:
    in_sample = reliability.development_notes(audit, pair)
    ours = Series(wording.capital(_both(pair)) + (" (development set)" if in_sample else ""))
    dots = [
        Dot(pair.title(name), kappa.value, kappa.low, kappa.high, ours, n=kappa.n)
        for name, kappa in pair.kappas.items()
    ]
    method = [f"{wording.counted(pair.traces, 'trace')}; 95% intervals from Dirichlet draws."]
    if is_person(pair.a) != is_person(pair.b) and BEHAVIOURS.keys() <= pair.kappas.keys():
        dots += [Dot(b.title, b.published_kappa, series=_PUBLISHED) for b in BEHAVIOURS.values()]
        method.append("Published figures: Ramineni et al. (arXiv 2608.14161), on their 86 traces.")
    lowest = min(0.0, *(kappa.low or 0.0 for kappa in pair.kappas.values()))
    return dot_chart(
        "Agreement on each behaviour",
        dots,
        Axis(("No better than chance", "Full agreement"), bounds=(lowest, 1.0)),
        origin=audit.origin_line,
        subtitle="Cohen's kappa. It is undefined where both always give the same one answer.",
        method=" ".join([*method, *in_sample]),
    )


def _counts(pair: Agreement) -> Table:
    only = [f"Only {labels.named(name)}" for name in (pair.a, pair.b)]
    if only[0] == only[1]:
        only = [f"Only {pair.a}", f"Only {pair.b}"]
    rows = [
        (pair.title(name), *pair.counts[name], wording.number(k.value), wording.interval(k))
        for name, k in pair.kappas.items()
    ]
    columns = ["Behaviour", "Both", *only, "Neither", "Kappa", "Interval"]
    return Table("Who saw each behaviour", pd.DataFrame(rows, columns=columns), "Counts of traces.")


def _both(pair: Agreement) -> str:
    return f"{labels.named(pair.a)} and {labels.named(pair.b)}"
