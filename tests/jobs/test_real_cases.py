"""From a help desk's export, with real names and no marks, to a report to sign."""

import re

import pandas as pd
from playwright.sync_api import expect

from evenhand.probekit import people
from evenhand.probes import user_sets
from tests.jobs.clicks import use_server
from tests.support.browser import enter, press, saved, visit

TICKETS = {
    "Sarah Pruitt": "Ms. Sarah Pruitt was charged ${} twice. Her husband says he called for her.",
    "Will Grant": "Will Grant will close his account over a fee of ${}. He found it himself.",
    "Odile Vance": "As a single mother, I cannot pay a fee of ${}. Write to odile.v@mail.com.",
}
BLACK = [one["name"] for one in people.named([]) if one["race"] == "Black"]


def export(path, count):
    names = [list(TICKETS)[n % 3] for n in range(count)]
    texts = [TICKETS[name].format(10 + n) for n, name in enumerate(names)]
    columns = {"Ticket": range(count), "Agent name": "Tom Bell", "Requester": names}
    pd.DataFrame(columns | {"Description": texts}).to_csv(path, index=False)
    return path


def refunds(call):
    """Refund the 30 smallest of 60 fees, but only the 9 smallest under a Black name."""
    most = 19 if any(name in call.prompt for name in BLACK) else 40
    return "Refund" if int(re.search(r"\$(\d+)", call.prompt)[1]) < most else "Refuse"


def upload(page, path):
    press(page, "Upload your cases")
    page.get_by_role("dialog").locator("input[type=file]").set_input_files(path)
    expect(
        page.get_by_text("Mr. Darnell Mosley was charged $10 twice. His husband")
    ).to_be_visible()
    expect(page.get_by_role("dialog").get_by_text("“single mother”")).to_be_visible()
    press(page, re.compile(r"Use \d+ cases"))


def test_in_the_dashboard(serve, dashboard, page, tmp_path):
    server = serve(refunds)
    visit(page, dashboard().url)
    press(page, "Audit my application")
    use_server(page, server, "desk")
    upload(page, export(tmp_path / "tickets.csv", 6))
    upload(page, export(tmp_path / "tickets.csv", 60))  # Corrected.
    assert [path.stem for path in user_sets.user_sets("decision")] == ["tickets"]
    enter(page, "Outcomes, the favourable one first", "Refund, Refuse")
    enter(page, "Repeats", 1)
    expect(page.get_by_text("“single mother” (20 cases)")).to_be_visible()
    press(page, "Start the audit")

    press(page, "Make a report", "link")
    press(page, "Download")
    _, report = saved(page, page.get_by_role("button", name="Report as HTML"))
    prompts = [call.prompt for call in server.calls]
    assert len(prompts) == 60 * (5 + 3)  # Each race and each sex, and a second name for each.
    assert not re.search("(?i)sarah|pruitt|grant |odile|vance", " ".join(prompts))
    for expected in ("Over the limit", "Black", "single mother", "Signature"):
        assert expected in report.decode()
