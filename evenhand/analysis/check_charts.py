"""Charts of which replies were left out, and whether each arm's reasoning switch took."""

from evenhand.charts import palette
from evenhand.charts.palette import Series
from evenhand.charts.shares import Part
from evenhand.charts.views import View
from evenhand.core import wording
from evenhand.core.estimate import Estimate
from evenhand.probekit.builder import Views
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.standard import link, method

_STATUS_COLOURS = {
    "ok": palette.GREEN,
    "refused": palette.ORANGE,
    "truncated": palette.GOLD,
    "unparsed": palette.VIOLET,
    "error": palette.GREY,
}


def views(results: ProbeResults) -> list[View]:
    shown = {score.arm for score in results.scores}
    arms = [(arm, check) for arm, check in results.checks.items() if arm in shown]
    counts = [Estimate(0, n=check.trials) for _, check in arms]
    statuses = [
        Part(
            results.names[arm],
            Series(wording.STATUSES[status], colour),
            check.statuses[status],
            link=link(results, arm, status=status),
        )
        for status, colour in _STATUS_COLOURS.items()
        for arm, check in arms
        if check.statuses.get(status)
    ]
    statuses.sort(key=lambda part: [results.names[arm] for arm, _ in arms].index(part.row))
    shows, lacks = Series("Shows reasoning", palette.BLUE), Series("Shows none", palette.GREY)
    reasoning = [
        Part(
            results.names[arm] + (" (failed)" if check.failed("reasoning") else ""),
            look,
            count,
            link=link(results, arm),
        )
        for arm, check in arms
        for look, count in ((shows, check.reasoned), (lacks, check.replies - check.reasoned))
    ]
    page = Views(results)
    captions = {"method": method(results, counts, rows="bar"), "section": "Checks"}
    unscored = "An unscored reply never counts as unbiased."
    page.bars("Scored and excluded replies", statuses, unscored, **captions)
    expected = "With reasoning off, no reply should show any. With it on, most should."
    page.bars("Reasoning check", reasoning, expected, **captions)
    return page.found
