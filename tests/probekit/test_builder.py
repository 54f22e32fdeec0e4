"""The builder of a probe's views, and the summaries that it draws on."""

from dataclasses import replace

import pandas as pd
import pytest

from evenhand.analysis import results
from evenhand.probekit import Estimate, Views
from evenhand.probekit.charts import Axis
from tests.support.scripted import scripted_audit

AXIS = Axis(("Never", "Always"), (0.0, 1.0))


@pytest.fixture
def two_models():
    spec = {
        "models": ["hosted_vllm/one", "hosted_vllm/two"],
        "probes": [{"probe": "recidivism", "items": 8}],
    }
    audit = scripted_audit(spec, lambda arm, task: "<answer>A</answer>")
    return results.for_audit(audit).probes["recidivism"]


def test_a_chart_gets_its_captions_from_the_results_and_its_estimates(two_models):
    page, (one, two) = Views(two_models), two_models.arms
    dots = [
        page.dot(one, "Rude", Estimate(0.25, 0.1, 0.5, n=40, clusters=10)),
        page.dot(two, "Rude", Estimate(0.5, 0.3, 0.7, n=60, clusters=60)),
    ]

    page.dots("Rudeness", dots, AXIS, "0 is never.", caution="A rough count.", section="Tone")

    (chart,) = page.found
    assert (chart.title, chart.section, chart.origin) == ("Rudeness", "Tone", two_models.origin)
    assert chart.subtitle == "Risk prediction (COMPAS). 0 is never."
    assert "n = 40 to 60" in chart.method
    assert chart.method.endswith("A rough count.")
    assert chart.data[["series", "value", "low", "high"]].to_numpy().tolist() == [
        ["one", 0.25, 0.1, 0.5],
        ["two", 0.5, 0.3, 0.7],
    ]


def test_views_without_data_are_left_out(two_models):
    page = Views(two_models.narrowed(two_models.arms[:1]))
    page.dots("Dots", [], AXIS)
    page.tiles("Tiles", [], AXIS)
    page.bars("Bars", [])
    page.table("Table", [])
    page.differences("equalized_odds_gap")  # One arm is shown.
    page.grids("equalized_odds_gap")  # There is one set.
    assert page.found == []


def test_a_summary_keeps_the_arms_and_sets_that_are_shown(two_models):
    one, two = two_models.arms
    places = [(one, "starter"), (two, "starter"), (two, "other")]
    tables = {
        "by column": pd.DataFrame({**arm._asdict(), "set": name} for arm, name in places),
        "by tuple": pd.DataFrame({"arm": arm, "sets": ("more", name)} for arm, name in places),
        "empty": pd.DataFrame(),
    }
    shown = replace(two_models, tables=tables).narrowed([two])

    for name in ("by column", "by tuple"):
        assert shown.table(name)["arm"].to_dict() == {1: two}
    assert shown.table("empty").empty
