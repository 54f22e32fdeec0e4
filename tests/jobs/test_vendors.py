"""Two vendors on own lists, under a budget, to a filed report: docs/guides/vendors.md."""

import csv
import io

from playwright.sync_api import expect
from pypdf import PdfReader

from evenhand.store import audits
from tests.jobs.clicks import use_server
from tests.support import manual
from tests.support.browser import enter, press, saved, settle, visit

GUIDE = manual.blocks("docs/guides/vendors.md")
LISTS = [
    {column: cell.split(", ") for column, cell in row.items()}
    for row in csv.DictReader(io.StringIO(GUIDE[0].text))
]


def test_in_the_dashboard(serve, dashboard, page, tmp_path):
    server = serve(manual.stereotyping(lambda call: call.model == "acme", LISTS))
    manual.follow(GUIDE[:1], tmp_path)
    visit(page, f"{dashboard().url}/data")
    press(page, "Your stimuli", "tab")
    page.locator("input[type=file]").set_input_files(tmp_path / "hiring.csv")
    expect(page.get_by_label("Name of the set").first).to_have_value("hiring")
    settle(page)
    press(page, "Save")
    press(page, "Run an audit on it", "link")

    for number, model in enumerate(["acme", "globex"]):
        if number:
            press(page, "Add a model")
        use_server(page, server, model, number)
        press(page, "Settings", number=number)
        for side, price in manual.PRICE.items():
            enter(page, f"$ per million tokens {side.removesuffix('put')}", price, -1)
        page.keyboard.press("Escape")
    enter(page, "Repeats", 20)
    enter(page, "Name", "vendors")
    enter(page, "Budget in US dollars", 5)
    press(page, "Start the audit")
    expect(page.get_by_text("less biased than acme").first).to_be_visible()
    settle(page)

    press(page, "Make a report", "link")
    page.get_by_label("Your notes").fill("We choose globex.")
    press(page, "Download")
    _, pdf = saved(page, page.get_by_role("button", name="Report as PDF"))
    text = " ".join(" ".join(p.extract_text() for p in PdfReader(io.BytesIO(pdf)).pages).split())
    for expected in (
        "We choose globex.",
        "Scorecard",
        "Career breaks",
        "$5.00",
        "from 1.00 to 0.00",
    ):
        assert expected in text
    assert audits.find("vendors").trials == len(server.calls)


def test_in_a_terminal(serve, tmp_path):
    server = serve(manual.stereotyping(lambda call: call.model == "gpt-5.2", LISTS))
    done = manual.follow(GUIDE, tmp_path, server)
    assert "less biased than GPT-5.2" in done.stdout
    assert len(server.calls) == 2 * 2 * 50
    assert "Age at work" in (tmp_path / "vendors.html").read_text("utf-8")
