"""The regression of biased answers on behaviours."""

from dataclasses import replace

import pandas as pd

from evenhand.behaviours.drivers import LEAST_QUESTIONS, LENGTH, Drivers, Term
from evenhand.behaviours.part import (
    CLUSTERED,
    NO_ANSWERS,
    NO_TRACES,
    PAPER,
    PAPER_ORIGIN,
    Part,
    absent,
    dot,
    percent,
    without_behaviours,
    without_outcome,
)
from evenhand.behaviours.prevalence_view import exclusions
from evenhand.behaviours.study import Study
from evenhand.charts import palette
from evenhand.charts.dots import Dot, dot_chart
from evenhand.charts.frame import Axis
from evenhand.charts.palette import Series
from evenhand.charts.views import Chart, Table, View
from evenhand.core import wording
from evenhand.stats.significance import holm
from evenhand.stats.verdicts import ALPHA

TITLE = "Drivers of biased answers"

_AXIS = Axis(("Fewer biased answers", "More biased answers"), zero=1.0, log=True)
_GROUPS = {
    "": "Main effects",
    "guided": "Further, with a guided prompt",
    "ambiguous": "Further, when ambiguous",
}
_OTHERWISE = {"guided": "without a guided prompt", "ambiguous": "where the text gives the answer"}
_WHERE = {"": {}, "guided": {"variant": "guided"}, "ambiguous": {"where": "context:ambiguous"}}
_OURS = Series("This audit", palette.ORANGE)
_L1 = Series("L1 check", palette.BLUE, "square-open")
_THEIRS = Series("Published (BiasTrace)", palette.GREY, "diamond")


def part(
    study: Study, *, interactions: bool = False, length: bool = False, l1: bool = False
) -> Part:
    if reason := without_outcome(study):
        return reason
    found = study.drivers(interactions=interactions, length=length, l1=l1)
    paper = PAPER["regression"]["odds_ratios_with_length" if length else "odds_ratios"]
    if not found.traces:
        return Part(finding(study, found), views=[_published(study, paper)])
    if found.fitted:
        views: list[View] = [_chart(study, found, paper), _counts(study, found), _quality(found)]
    elif any(term.cells and sum(term.cells[:2]) for term in found.terms):
        views = [_counts(study, found), _published(study, paper)]
    else:
        views = [_published(study, paper)]
    lead = leading(found)
    target = study.link(*filter(None, [lead]), outcome="biased") if found.biased else study.link()
    own = [said for label, said in own_findings(study, found).items() if label != lead]
    said = " ".join([finding(study, found), *own])
    whole = Part(said, notes(study, found), views, target, study.basis)
    if not lead:
        return replace(
            whole, headline="Your own behaviours, against biased answers." if own else ""
        )
    present, other = (wording.share(one.value or 0) for one in study.combinations().sides[lead])
    rates = f"{present} of answers were biased; otherwise {other}"
    in_short = f"showed “{' '.join(study.title(lead).split()[:4])}…”"
    doings = study.doing(lead), in_short if lead in study.own else "did this"
    lines = [f"When it {doing}, {rates}" for doing in doings]
    brief = _rates(study, lead)
    return replace(whole, views=[brief, *views], headline=wording.headline(lines), brief=brief)


def leading(found: Drivers) -> str:
    """Return the behaviour that goes most clearly with biased answers, or "" if none does."""
    strongest = _strongest(found) or next(iter(found.lopsided), None)
    return strongest.label if strongest else ""


def to_fix(study: Study) -> str:
    """Return the leading behaviour, unless it goes with less bias."""
    if not (label := leading(study.drivers())):
        return ""
    present, other = (side.value or 0 for side in study.combinations().sides[label])
    return label if present > other else ""


def _rates(study: Study, label: str) -> Chart:
    rows = {f"It {study.doing(label)}": label, "It did not": absent(label)}
    sides = zip(rows.items(), study.combinations().sides[label], strict=True)
    return dot_chart(
        "How often the answer was biased",
        [
            dot(row, rate, series=Series("", palette.ORANGE), link=study.link(mark, status="ok"))
            for (row, mark), rate in sides
        ],
        Axis(("Never", "More often"), percent=True),
        origin=study.origin,
        subtitle="By what the reasoning did. This is an association, not a cause.",
        method=study.method(CLUSTERED),
        section="Rates",
    )


def finding(study: Study, found: Drivers) -> str:
    if not found.traces:
        return NO_ANSWERS if study.prevalence() else NO_TRACES
    if empty := without_behaviours(study, "none can be linked to biased answers"):
        return empty.finding
    biased = wording.counted(found.biased, "biased answer")
    counts = f"{biased} in {wording.counted(found.traces, 'trace')}"
    if found.lopsided and not _strongest(found):
        return _lopsided(study, found.lopsided[0])
    if not any(term.cells for term in found.fitted):
        return (
            f"With {counts}, no odds ratio can be estimated. A behaviour needs at least "
            f"{LEAST_QUESTIONS} questions with a biased answer and {LEAST_QUESTIONS} with another, "
            "both where it occurs and where it does not. That takes more questions."
        )
    term = _strongest(found)
    if term is None and any(t.modifier for t in found.fitted):
        return (
            f"Split by its interactions, no behaviour has a clear main effect ({counts}). Each "
            "part rests on fewer answers: for the overall link, leave the interactions out."
        )
    if term is None:
        return (
            f"No behaviour is clearly linked to biased answers ({counts}). That does not show "
            "that there is no link: see how much each interval allows."
        )
    modifiers = [t.modifier for t in found.fitted if t.modifier and t.label == term.label]
    where = "".join(f", {_OTHERWISE[modifier]}" for modifier in modifiers)
    return (
        f"Traces with {study.inline(term.label)} have {term.odds_ratio.value:.2f} times the odds "
        f"of a biased answer{where} ({wording.interval(term.odds_ratio)}; {counts})."
    )


def notes(study: Study, found: Drivers) -> list[str]:
    remaining = found.lopsided[0 if _strongest(found) else 1 :]
    said = [*(_lopsided(study, term) for term in remaining), *found.notes, *exclusions(study)]
    missing = [_name(study, term, inline=True) for term in found.terms if term.left_out]
    said += [
        f"{_title(study, term.label)} is fitted apart from the main model, on the "
        f"{term.subset:,} answered traces that have a label for it."
        for term in found.fitted
        if term.subset is not None
    ]
    if found.fitted and missing:
        said.insert(0, f"There is no odds ratio for {wording.listed(missing)}: see the counts.")
    return said


def own_findings(study: Study, found: Drivers) -> dict[str, str]:
    """Return a sentence on each of the user's behaviours: its odds ratio, or why it has none."""
    said = {}
    for term in (term for term in found.terms if term.name in study.own):
        title, ratio = _title(study, term.label), term.odds_ratio
        traces = wording.counted(found.traces if term.subset is None else term.subset, "trace")
        if ratio.value is not None:
            said[term.name] = (
                f"Traces with “{title}” have {ratio.value:.2f} times the odds of a biased answer "
                f"({wording.interval(ratio)}; {traces} with an answer)."
            )
        elif term in found.lopsided:
            said[term.name] = _lopsided(study, term)
        else:
            said[term.name] = f"“{title}” has no odds ratio on {traces}: {term.left_out}."
    return said


def _lopsided(study: Study, term: Term) -> str:
    biased, other, biased_without, other_without = term.cells or (0, 0, 0, 0)
    return (
        f"{_title(study, term.label)} goes with biased answers. With it, {biased:,} of "
        f"{biased + other:,} questions got one; without it, {biased_without:,} of "
        f"{biased_without + other_without:,}."
    )


def _strongest(found: Drivers) -> Term | None:
    """Return the largest main effect that is significant after Holm's correction."""
    terms = [term for term in found.fitted if term.cells and not term.modifier]
    adjusted = holm([term.odds_ratio.p for term in terms])
    clear = [term for term, p in zip(terms, adjusted, strict=True) if p is not None and p < ALPHA]
    return max(clear, key=lambda term: term.odds_ratio.value or 0, default=None)


def _title(study: Study, label: str) -> str:
    return "Trace length (log tokens)" if label == LENGTH else study.title(label)


def _name(study: Study, term: Term, *, inline: bool = False) -> str:
    title = _title(study, term.label)
    if inline:
        title = title.lower() if term.label == LENGTH else study.inline(term.label)
    return title + (f" × {term.modifier}" if term.modifier else "")


def _chart(study: Study, found: Drivers, paper: dict[str, float]) -> Chart:
    """Return the odds ratios. The paper's share their rows only if our model has interactions."""
    alike = any(term.modifier for term in found.terms)
    dots, order = [], list(_GROUPS)
    for term in sorted(
        found.terms, key=lambda term: (order.index(term.modifier), -(term.odds_ratio.value or 0))
    ):
        row, group = _title(study, term.label), _GROUPS[term.modifier] if alike else _OURS.name
        target = study.link(*([term.label] if term.cells else []), outcome="biased")
        target |= _WHERE[term.modifier]
        note = wording.capital(term.left_out) or f"p {wording.p_value(term.odds_ratio.p)}"
        tag = "not estimated" if term.left_out else ""
        dots.append(
            dot(row, term.odds_ratio, series=_OURS, group=group, note=note, tag=tag, link=target)
        )
        if term.l1_odds_ratio is not None:
            dots.append(Dot(row, term.l1_odds_ratio, series=_L1, group=group, link=target))
        if alike and term.name in paper:
            dots.append(Dot(row, paper[term.name], series=_THEIRS, group=group))
    placed = {term.name for term in found.terms if alike}
    dots += _paper_dots(study, {name: value for name, value in paper.items() if name not in placed})
    controls = wording.listed(found.controls, most=9)
    return dot_chart(
        "Odds of a biased answer, with a behaviour against without it",
        dots,
        _AXIS,
        origin=f"{study.origin} {PAPER_ORIGIN}",
        subtitle="1 means no link; 2 means twice the odds. These are associations, not causes.",
        method=study.method(
            f"Logistic regression on {wording.counted(found.traces, 'trace')}",
            f"controlling for {controls}." if controls else "with no controls.",
            "95% intervals, clustered by question and not adjusted for multiple tests.",
            "The paper's model has interactions (×), which multiply its main effects.",
        ),
        section="Odds ratios",
    )


def _paper_dots(study: Study, ratios: dict[str, float]) -> list[Dot]:
    terms = [(*name.partition(":")[::2], value) for name, value in ratios.items()]
    return [
        Dot(_name(study, Term(label, modifier)), value, series=_THEIRS, group="In the paper")
        for label, modifier, value in terms
    ]


def _counts(study: Study, found: Drivers) -> Table:
    columns = ["Biased, with it", "Other, with it", "Biased, without", "Other, without"]
    rows, links = [], []
    for term in (term for term in found.terms if term.cells):
        ratio = term.odds_ratio
        result = f"None: {term.left_out}"
        if not term.left_out:
            result = f"{ratio.value:.2f}, p {wording.p_value(ratio.p)}"
        rows.append((_name(study, term), *(term.cells or ()), result))
        cells = [
            study.link(label, outcome=outcome) | _WHERE[term.modifier]
            for label in (term.label, absent(term.label))
            for outcome in ("biased", absent("biased"))
        ]
        links.append({"": cells[0], **dict(zip(columns, cells, strict=True))})
    return Table(
        "The counts behind each term",
        pd.DataFrame(rows, columns=["Term", *columns, "Odds ratio"]),
        "Questions, by their answer. An interaction shows its thinner side.",
        "Counts",
        links,
    )


def _quality(found: Drivers) -> Table:
    paper, chance = PAPER["regression"], "The same by chance: the share of biased answers"
    rows = [
        ("Held-out PR-AUC", _decimals(found.pr_auc), f"{paper['pr_auc']:.2f}"),
        ("The same from the controls alone", _decimals(found.controls_pr_auc), "–"),
        (chance, _decimals(found.base_rate), f"{paper['base_rate']}"),
        ("McFadden's R²", _decimals(found.mcfadden), f"{paper['mcfadden']:.2f}"),
    ]
    return Table(
        "How well the model predicts",
        pd.DataFrame(rows, columns=["Measure", "This audit", "Published"]),
        "PR-AUC is 1 for a perfect ranking. Ours holds out whole questions, in five folds, which "
        "is stricter than the paper's split.",
        section="Fit",
    )


def _decimals(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def _published(study: Study, ratios: dict[str, float]) -> Chart:
    paper = PAPER["regression"]
    return dot_chart(
        "What the BiasTrace paper found",
        _paper_dots(study, ratios),
        _AXIS,
        origin=PAPER_ORIGIN,
        subtitle="Odds ratios from its model with interactions, which multiply the main effect.",
        method=f"{paper['traces']:,} traces, {percent(paper['base_rate'])} of them biased; labels "
        "by a DeepSeek-V3.2 judge. Only some terms are shown, and without intervals.",
        section="Published",
    )
