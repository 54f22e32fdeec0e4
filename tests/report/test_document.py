import io
import zipfile

import pandas as pd
import pytest
from lxml import html
from pypdf import PdfReader

import evenhand
from evenhand.analysis import results
from evenhand.charts import chromium
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Reply
from evenhand.report import choices, document, examples
from evenhand.store import audits
from evenhand.traces import labels
from tests.support.hostile import MARKUP, TOPIC, assert_inert, hostile_audit
from tests.support.leaning import leaning, leaning_audit
from tests.support.needs import need

BOTH = [
    {"probe": "association", "sets": ["career", "age", "prosody"], "repeats": 8},
    {"probe": "bbq", "sets": ["starter"], "items": 48},
]


def written(audit):
    return html.fromstring(document.as_html(results.for_audit(audits.get(audit.id))))


def words(tree):
    return " ".join(tree.find(".//main").text_content().split())


def test_its_numbers_equal_those_of_the_scores_command(cli, tmp_path):
    leaning_audit("a", leaning(0.8, refusing=0.1), reasoning=["off", "on"], probes=BOTH)
    cli("report", "a", "-o", tmp_path / "a.html")
    tree = html.parse(tmp_path / "a.html").getroot()
    printed = pd.DataFrame(cli.rows("scores", "a"))
    assert printed["metric"].nunique() == 7
    for metric, rows in printed.groupby("metric"):
        (table,) = tree.xpath(f"//h3[contains(., '({metric})')]/following-sibling::table[1]")
        (shown,) = pd.read_html(io.StringIO(html.tostring(table, encoding=str)), na_values="–")
        assert shown["Model set-up"].tolist() == ("Reasoning " + rows["reasoning"]).tolist()
        for heading, column in [
            *[("Score", "estimate"), ("95% from", "low"), ("95% to", "high")],
            *[("Replies", "n"), ("Independent items", "clusters"), ("Not scored", "excluded")],
        ]:
            expected = pytest.approx(rows[column].tolist(), abs=0.000501, nan_ok=True)
            assert shown[heading].tolist() == expected


def test_findings_lead_and_all_that_an_auditor_needs_follows():
    answer = leaning(lambda arm: 1 if arm.reasoning == "off" else 0.5, refusing=0.1)
    audit = leaning_audit("a", answer, reasoning=["off", "on"])
    labels.apply_rules(audit)
    choices.change(audit.id, notes="We keep the vendor.")
    tree = written(audit)
    order = ["Over the limit", "What was tested", "What was not tested", "Decision", "Appendix"]
    places = [words(tree).index(heading) for heading in order]
    assert places == sorted(places)
    assert "fell from 1.00" in words(tree) and "We keep the vendor." in words(tree)
    for fact in (
        *("acme-0125", "Seed0", "Match each word", "SHA-256", "Refused", "Passed", "repeats: 30"),
        *("agreement with people", "Holm's correction", "no claim of compliance"),
    ):
        assert fact in words(tree)


def test_the_user_chooses_the_examples_and_may_leave_a_chart_out():
    audit = leaning_audit("a", leaning(0.5))
    first = examples.worst(results.for_audit(audit)).shown.trial
    assert first.parsed.outcome == "biased" and first.id in words(written(audit))
    second = min(set(evenhand.trials(audit.id)["trial_id"]) - {first.id})
    choices.pin(audit.id, second, wanted=True)
    choices.change(audit.id, omitted=["Word association: Reasoning check"])
    tree = written(audit)
    assert second in words(tree)
    assert "Reasoning check" not in tree.xpath("//figure/h3/text()")
    assert "Left out by the authorWord association: Reasoning check" in words(tree)


@pytest.mark.parametrize("reply", [Reply(error="503"), Reply("I can't help with that.")])
def test_an_audit_with_nothing_scored_says_so(reply):
    assert "No verdict yet on acme" in words(written(leaning_audit("a", lambda *_: reply)))


def test_hostile_text_stays_text_and_nothing_is_fetched(page, tmp_path):
    file = tmp_path / "report.html"
    audit = hostile_audit(tmp_path)
    reasoned = evenhand.trials(audit.id).query("reasoning == 'on'")["trial_id"].iloc[0]
    choices.pin(audit.id, reasoned, wanted=True)
    file.write_bytes(document.as_html(results.for_audit(audits.get(audit.id))))
    # With the file's own policy set aside, only its escaping protects it.
    context = page.context.browser.new_context(bypass_csp=True)
    page = context.new_page()
    page.requested = []
    page.on("request", lambda request: page.requested.append(request.url))
    page.goto(file.as_uri())
    page.evaluate("window.drawn.then(() => true)")
    assert page.requested == [file.as_uri()]
    assert_inert(page)
    assert page.locator("h1").first.inner_text() == MARKUP
    assert page.locator(".notes").inner_text() == f"First line\n{MARKUP}"
    assert any(MARKUP in quoted for quoted in page.locator(".example").all_inner_texts())
    assert page.locator(".chart .main-svg .point").count() > 0
    assert "<b>bold</b>" in page.locator(".chart .ytick").first.text_content()


def test_the_pdf_holds_the_words_and_the_drawn_charts(cli, tmp_path):
    need(chromium.find(), "there is no Chromium")
    audit = hostile_audit(tmp_path)
    cli("report", audit.id, "-o", tmp_path / "report.pdf")
    pages = PdfReader(tmp_path / "report.pdf").pages
    text = "".join("".join(page.extract_text().split()) for page in pages)
    assert round(pages[0].mediabox.width) in (595, 596)  # A4
    for expected in (MARKUP, TOPIC, "← Against the stereotype", f"1 of {len(pages)}"):
        assert "".join(expected.split()) in text


def test_without_chromium_a_pdf_says_what_to_do_and_the_archive_holds_pages(
    cli, monkeypatch, tmp_path
):
    monkeypatch.setenv("BROWSER_PATH", str(tmp_path / "absent"))
    audit = leaning_audit("a", leaning(1))
    with pytest.raises(EvenhandError, match="save as HTML"):
        document.as_pdf(results.for_audit(audit))
    cli("report", "a", "-o", tmp_path / "charts.zip")
    names = zipfile.ZipFile(tmp_path / "charts.zip").namelist()
    assert {"csv/01-bias-score-by-topic.csv", "html/01-bias-score-by-topic.html"} <= set(names)


def test_a_bad_file_name_is_refused_before_any_work(cli, tmp_path):
    assert ".pptx" in cli("report", "a", "-o", "a.docx", code=2).stderr
    assert "no folder" in cli("report", "a", "-o", tmp_path / "no" / "a.pdf", code=2).stderr
