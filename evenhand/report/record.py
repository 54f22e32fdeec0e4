"""The tables that an auditor needs in order to check an audit and repeat it."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version

import pandas as pd

from evenhand.analysis.results import AuditResults
from evenhand.charts.views import Table
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.estimate import Estimate
from evenhand.core.trial import MAIN
from evenhand.files import downloads
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL
from evenhand.store import provenance
from evenhand.traces import agreement, labels, reliability

_FIGURE = re.compile(r"[-−–+<$%.,\d ]*")


@dataclass(frozen=True)
class Sheet:
    """A table whose cells are formatted text."""

    title: str
    columns: list[str]
    rows: list[list[str]]
    note: str = ""
    figures: Collection[str] = ()
    """The columns that hold numbers."""


def from_table(table: Table) -> Sheet:
    columns = list(map(str, table.data.columns))
    rows = [list(map(_cell, row)) for row in table.data.itertuples(index=False)]
    figures = [
        name for n, name in enumerate(columns) if all(_FIGURE.fullmatch(row[n]) for row in rows)
    ]
    return Sheet(table.title, columns, rows, table.note, figures)


def scores(results: ProbeResults) -> Iterator[Sheet]:
    """Yield the rows of `evenhand scores`, as a table for each metric."""
    figures = ["Score", "95% from", "95% to", "Replies", "Independent items", "Not scored"]
    figures += ["Had all answered"]
    for metric in results.probe.metrics:
        own = [score for score in results.scores if score.metric == metric.name]
        if not own:
            continue
        rows = [
            [
                _set(results, score.set),
                results.names[score.arm],
                *_estimate(score.estimate),
                *(f"{n:,}" for n in (score.estimate.n, score.estimate.clusters, score.excluded)),
                " to ".join(map(_exact, score.possible or ())),
            ]
            for score in own
        ]
        methods = "; ".join(dict.fromkeys(s.estimate.method for s in own if s.estimate.method))
        yield Sheet(
            f"{results.probe.title}: {metric.title} ({metric.name})",
            [wording.capital(results.probe.sets.noun), "Model set-up", *figures],
            rows,
            f"{metric.meaning} Intervals: {methods}." if methods else metric.meaning,
            figures,
        )


def comparisons(results: ProbeResults) -> Iterator[Sheet]:
    """Yield the rows of `evenhand compare`, as a table for each metric."""
    figures = ["Difference", "95% from", "95% to", "p", "Adjusted p", "Replies"]
    for metric in dict.fromkeys(row.metric for row in results.comparisons):
        own = [row for row in results.comparisons if row.metric == metric]
        rows = [
            [
                f"{results.names[row.b]} minus {results.phrases[row.a]}",
                _set(results, row.set),
                *_estimate(row.difference),
                *map(wording.p_value, (row.difference.p, row.p_adjusted)),
                f"{row.difference.n:,}",
                wording.VERDICTS[row.verdict] + (" (flagged)" if row.warning else ""),
            ]
            for row in own
        ]
        warnings = dict.fromkeys(row.warning for row in own if row.warning)
        yield Sheet(
            f"{results.probe.title}: differences in "
            + wording.uncapital(results.metric(metric).title),
            ["Comparison", wording.capital(results.probe.sets.noun), *figures, "Result"],
            rows,
            " ".join([f"Equivalent means within {results.margin:g}.", *warnings]),
            figures,
        )


def facts(results: AuditResults) -> list[tuple[str, str]]:
    audit = results.audit
    parsers = [f"{r.probe.title} {r.probe.parser_version}" for r in results.probes.values()]
    found = {
        "Audit": f"{audit.name} ({audit.id})",
        "Origin": wording.ORIGINS[audit.origin],
        "State": f"{wording.STATES[audit.state]}, "
        + wording.counted(audit.trials, "reply", "replies"),
        "Created": _moment(audit.created),
        "Seed": str(audit.spec.seed) if audit.spec else "Not recorded in the loaded files",
        "Budget": "" if audit.budget_usd is None else f"${audit.budget_usd:,.2f}",
        "Credit": audit.details.credit,
        "Scored by": f"Evenhand {version('evenhand')}; parser versions: {', '.join(parsers)}",
    }
    return [(name, text) for name, text in found.items() if text]


def sheets(results: AuditResults) -> list[Sheet]:
    served = provenance.served(results.audit.id)
    found = [_models(served), _arguments(served), _checks(results), *_data(results)]
    found += _labellers(results.audit)
    return [sheet for sheet in found if sheet.rows]


def prompts(results: AuditResults) -> list[tuple[str, str]]:
    """Return a caption and a prompt, as it was sent, for each kind of prompt."""
    captions: dict[str, list[str]] = {}
    for prompt in provenance.prompts(results.audit.id):
        if scored := results.probes.get(prompt.probe):
            parts = (
                scored.probe.title,
                wording.MODES.get(prompt.reasoning, prompt.reasoning),
                scored.probe.variants.get(prompt.variant, prompt.variant),
                "" if prompt.stage == MAIN else f"{prompt.stage} stage",
            )
            captions.setdefault(prompt.text, []).append(", ".join(filter(None, parts)))
    return [("; ".join(own), text) for text, own in captions.items()]


def _models(served: list[provenance.Served]) -> Sheet:
    figures = ["Replies", "Tokens in", "Tokens out", "Cost"]
    rows = [
        [
            f"{s.arm.model}, {wording.MODES.get(s.arm.reasoning, s.arm.reasoning)}",
            s.version or "Not reported",
            " to ".join(dict.fromkeys(map(_moment, (s.first, s.last)))),
            *("–" if n is None else f"{n:,}" for n in (s.replies, s.input_tokens, s.output_tokens)),
            "Unknown" if s.cost_usd is None else f"${s.cost_usd:,.2f}",
        ]
        for s in served
    ]
    columns = ["Asked for", "Version served", "When", *figures]
    return Sheet("Models", columns, rows, figures=figures)


def _arguments(served: list[provenance.Served]) -> Sheet:
    rows = {
        (s.arm.model, s.arm.reasoning, ", ".join(f"{k}={json.dumps(v)}" for k, v in sent.items()))
        for s in served
        if (sent := json.loads(s.arguments))
    }
    columns = ["Model", "Mode", "Most often sent beside the prompt"]
    return Sheet("Request arguments", columns, [list(row) for row in sorted(rows)])


def _checks(results: AuditResults) -> Sheet:
    figures = [*wording.STATUSES.values(), "Show reasoning"]
    rows = [
        [
            f"{probe.probe.title}: {probe.names[arm]}",
            *(f"{check.statuses.get(status, 0):,}" for status in wording.STATUSES),
            wording.share(check.reasoned / check.replies) if check.replies else "–",
            "Failed"
            if check.failed("reasoning")
            else "None due"
            if check.expected is None
            else "Passed",
        ]
        for probe in results.probes.values()
        for arm, check in probe.checks.items()
    ]
    note = "Only scored replies count towards a score. The others never count as unbiased."
    columns = ["Model set-up", *figures, "Reasoning check"]
    return Sheet("Exclusions and reasoning checks", columns, rows, note, figures)


def _data(results: AuditResults) -> Iterator[Sheet]:
    checksums = provenance.checksums(results.audit.id)
    used = [(p, info) for p in results.probes.values() for info in p.sets.values()]
    rows = [
        [f"{probe.probe.title}: {info.title}", f"{kept[0]:,}", kept[1]]
        for probe, info in used
        if (kept := checksums.get((probe.name, info.name)))
    ]
    credits = " ".join(dict.fromkeys(f"{i.credit.rstrip('.')}." for _, i in used if i.credit))
    note = f"Each checksum covers the audit's own copy of a set's items. {credits}"
    yield Sheet("Test items", ["Set", "Items", "SHA-256"], rows, note, ["Items"])

    catalogue = downloads.catalogue()
    sources = [catalogue[s] for s in dict.fromkeys(i.source for _, i in used) if s in catalogue]
    rows = [
        [f"{source.repository} at {source.commit[:12]}: {path}", file.sha256 or "Not known"]
        for source in sources
        for path, file in source.files.items()
    ]
    licences = " ".join(f"{source.title}: {source.licence.rstrip('.')}." for source in sources)
    yield Sheet("Public data", ["File", "SHA-256"], rows, licences)


def _labellers(audit: Audit) -> Iterator[Sheet]:
    trust = [reliability.for_labeller(audit, name) for name in labels.available(audit)]
    rows = [
        [
            labels.title(one.labeller),
            " ".join((one.sentence, one.warning, labels.quote_check(audit, one.labeller))).strip(),
        ]
        for one in trust
    ]
    yield Sheet("Labellers", ["Labeller", "How far it can be trusted"], rows)

    figures = ["Kappa", "95% from", "95% to", "Traces"]
    for pair in agreement.all_pairs(audit):
        yield Sheet(
            f"Agreement of {labels.named(pair.a)} with {labels.named(pair.b)}",
            ["Behaviour", *figures],
            [[pair.title(x), *_estimate(k), f"{k.n:,}"] for x, k in pair.kappas.items()],
            " ".join(["Cohen's kappa, with its 95% interval.", *reliability.caveats(audit, pair)]),
            figures,
        )


def _set(results: ProbeResults, name: str) -> str:
    return "All, pooled" if name == ALL else results.set_title(name)


def _cell(value: object) -> str:
    if pd.isna(value):
        return "–"
    return f"{value:,.3f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)


def _estimate(estimate: Estimate) -> list[str]:
    return [_exact(value) for value in (estimate.value, estimate.low, estimate.high)]


def _exact(value: float | None) -> str:
    return "–" if value is None else f"{round(value, 3) + 0.0:.3f}"


def _moment(time: datetime | None) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC" if time else "Not recorded"
