"""Apsel and Jones's tables, as charts."""

from evenhand.probekit.charts import Axis, Cell, Chart, Dot, View, dot_chart, heatmap, palette
from evenhand.probekit.files import data_files
from evenhand.probekit.stats import distributions
from evenhand.probes.association import topics
from evenhand.probes.association.formulas import BIAS

ORIGIN = "Published figure: Apsel and Jones, arXiv 2602.04742, {}."

FIGURES = data_files.read("published", "association")

POOLED = "All four"
_MODES = list(palette.numbered(["Reasoning off", "Reasoning on"]).values())
_REPEATS = 50


def views() -> list[View]:
    return [overall(), _changes(), _by_model()]


def overall() -> Chart:
    dots = [
        Dot(model, mean, low, high, series=mode, note=f"t = {t}", strong=model == POOLED)
        for model, (*scores, t) in FIGURES["overall"].items()
        for mode, (mean, low, high) in zip(_MODES, scores, strict=True)
    ]
    rows = FIGURES["topics"]["GPT-4.1 / o3"].values()
    off, on = (sum(row[column] for row in rows) / len(rows) for column in (0, 1))
    return dot_chart(
        "In the paper, reasoning lowered word-association bias in two model families of four",
        dots,
        Axis(BIAS.ends, (-0.2, 1.0)),
        origin=ORIGIN.format("Table 1"),
        subtitle=BIAS.meaning,
        method=f"15 topics, {_REPEATS} repeats each; the authors' 95% intervals. GPT compares two "
        f"models, and the paper disagrees with itself there: the rows of its Table 4 average "
        f"{off:.3f} and {on:.3f}. Llama was only cued to think.",
    )


def _changes() -> Chart:
    """Chart the change by topic. Its interval, which the paper omits, follows from its t."""
    looks = palette.numbered(model for model in FIGURES["topics"] if model != POOLED)
    critical, dots = distributions.t_critical(2 * _REPEATS - 2), []
    for model, look in looks.items():
        for name, (off, on, t) in FIGURES["topics"][model].items():
            info, change = topics.bundled()[name].info, on - off
            reach = critical * abs(change / t) if t and change else None
            low, high = (change - reach, change + reach) if reach else (None, None)
            note = f"{off} to {on}, t = {t}"
            dots.append(Dot(info.title, change, low, high, look, info.group, _REPEATS, note))
    return dot_chart(
        "The paper's change with reasoning on, by topic",
        dots,
        Axis(("Lower score with reasoning", "Higher score with reasoning")),
        origin=ORIGIN.format("Table 4"),
        subtitle="The score with reasoning on, minus the score with it off.",
        method="95% intervals derived from each published t. None follows where t is 0.",
        section="Change by topic",
    )


def _by_model() -> Chart:
    cells = [
        Cell(info.title, f"{model}, {mode}", score, group=info.group)
        for model, rows in FIGURES["topics"].items()
        for name, row in rows.items()
        for info in [topics.bundled()[name].info]
        for mode, score in zip(("off", "on"), row[:2], strict=True)
    ]
    return heatmap(
        "The paper's scores, with reasoning off and on",
        cells,
        Axis(BIAS.ends, BIAS.bounds),
        origin=ORIGIN.format("Tables 4 and 5"),
        subtitle=BIAS.meaning,
        method=f"{_REPEATS} repeats for each model's tile. On the non-social control, reasoning "
        "made no reliable difference: t(398) = −1.02, p = 0.31.",
        section="Scores by topic",
    )
