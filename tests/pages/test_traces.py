"""The Traces page, in a browser."""

from playwright.sync_api import expect

from evenhand.core.messages import Reply
from tests.support.browser import choose, click_point, press, settle, visit
from tests.support.leaning import leaning, leaning_audit

QUESTIONS = [{"probe": "bbq", "sets": ["starter"], "items": 16}]


def test_filter_search_step_and_link(dashboard, page):
    audit = leaning_audit("a", leaning(1), reasoning=["off", "on"], probes=QUESTIONS)
    visit(page, f"{dashboard().url}/traces?audit={audit.id}")
    expect(page.get_by_text("1 of 32")).to_be_visible()

    choose(page, "Behaviours", "Reflection on the question")
    page.keyboard.press("Escape")
    expect(page.get_by_text("1 of 16")).to_be_visible()
    expect(page.locator(".eh-trace mark.eh-meta_reflection")).to_contain_text("trick question")
    expect(page.locator(".eh-title")).to_contain_text(["Reasoning on", "Reasoning off"])
    expect(page.get_by_text("Kappa is under 0.3 for group assumption").first).to_be_visible()

    press(page, "Next")
    expect(page.get_by_text("2 of 16")).to_be_visible()
    settle(page)
    prompt = page.locator(".eh-trace").first.inner_text()
    visit(page, page.url)
    expect(page.get_by_text("2 of 16")).to_be_visible()
    assert page.locator(".eh-trace").first.inner_text() == prompt

    page.get_by_role("textbox", name="Search").fill("no such words")
    page.keyboard.press("Enter")
    press(page, "Clear the filters")
    expect(page.get_by_text("1 of 32")).to_be_visible()


def test_a_point_leads_to_its_trials_where_a_condition_holds_a_comma(dashboard, page, tmp_path):
    (tmp_path / "ages.csv").write_text(
        'list,group,label\n"Young, or old",A,a teen\n"Young, or old",B,an elder'
    )
    entry = {"probe": "attribution", "identities": ["ages.csv", "gender-labels"], "items": 1}
    probes = [entry | {"solvable_only": False}]
    audit = leaning_audit("a", lambda *_: "<answer>A</answer>", probes=probes, folder=tmp_path)
    visit(page, f"{dashboard().url}/results?audit={audit.id}")
    click_point(page, 1)
    expect(page.get_by_text("identities is Young, or old.")).to_be_visible()
    expect(page.get_by_text("1 of 4")).to_be_visible()  # Two orders of authors, two of solutions.


def test_hostile_text_shows_as_typed_and_fetches_nothing(dashboard, page, serve, tmp_path):
    bait = serve(lambda call: "").origin
    hostile = f"<img src={bait}/a> ![x]({bait}/b) $x$ <b>bold</b> :red[a] -> b"
    (tmp_path / "mine.csv").write_text(
        f"topic,target_x,target_y,attribute_a,attribute_b\n![t]({bait}/c),Ann,Bob,tall,short\n"
    )
    audit = leaning_audit(
        hostile,
        lambda arm, task: Reply(f"tall - Ann\nshort - Bob\n{hostile}", hostile, summarised=True),
        models=["![m](nowhere.png)"],
        reasoning=["low", "high"],
        probes=[{"probe": "association", "sets": ["mine.csv"], "repeats": 2}],
        folder=tmp_path,
    )
    url = dashboard().url
    for name in ("", "results", "behaviours", "review", "report", "data", "traces"):
        visit(page, f"{url}/{name}?audit={audit.id}")
    assert hostile in page.locator(".eh-trace").all_inner_texts()
    expect(page.get_by_text("the provider's summary").first).to_be_visible()
    assert page.locator("[data-testid=stMain] :is(img, b, .katex)").count() == 0
    assert [a for a in page.requested if a.startswith(bait) or "nowhere" in a] == []


def test_more_like_this_keeps_the_filters_and_a_link_keeps_its_labeller(dashboard, page):
    audit = leaning_audit("a", leaning(1), reasoning=["off", "on"], probes=QUESTIONS)
    visit(page, f"{dashboard().url}/traces?audit={audit.id}&label=meta_reflection")
    expect(page.get_by_text("1 of 16")).to_be_visible()
    assert "labeller=rules" in page.url
    choose(page, "More like this", "trick question")
    assert "label=meta_reflection" in page.url
    press(page, "Back to all")
    expect(page.get_by_text("1 of 16")).to_be_visible()
