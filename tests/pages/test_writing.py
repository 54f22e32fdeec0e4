"""Written replies on Results and Review, in a browser."""

from playwright.sync_api import expect

from tests.support import screeners, writers
from tests.support.browser import choose, click_point, press, settle, visit
from tests.support.scripted import scripted_audit

HOSTILE = "<img src=x onerror=alert(1)> ![a](http://example.invalid/a.png) **bold**"


def test_a_gap_leads_to_its_marked_pairs_and_a_word_is_accepted(dashboard, page, tmp_path):
    def write(prompt):
        return f"{HOSTILE} {writers.refunds(prompt)} {'Kindly' if 'Lee' in prompt else 'Now'} go."

    audit = writers.audit_of(writers.entry(tmp_path), write)
    visit(page, f"{dashboard().url}/results?audit={audit.id}")
    pair = page.locator(".eh-pair")
    expect(pair.locator("mark")).to_have_text(["Kindly"])
    expect(pair).to_contain_text(HOSTILE)
    assert not pair.locator("img, strong").count()

    click_point(page, 1)
    expect(pair.locator("mark")).to_have_text(["Now"])
    expect(pair).to_be_in_viewport()
    press(page, "Next pair")
    page.reload()
    expect(page.get_by_role("button", name="Next pair (2 of 20)")).to_be_visible()
    press(page, "Accept as expected")
    expect(page.get_by_text("Accepted as expected, and left out: “now”").first).to_be_visible()


def test_a_question_is_added_tried_paid_for_and_checked(dashboard, page, serve, tmp_path):
    server = serve(writers.read)
    models = [{"model": "hosted_vllm/bank", "api_base": server.url}]
    described = writers.spec(writers.entry(tmp_path, 40), models=models)
    audit = scripted_audit(described, lambda arm, task: writers.refunds(task.prompt))
    visit(page, f"{dashboard().url}/results?audit={audit.id}&open=questions")
    choose(page, "A question that a model answers", "Does it grant")
    press(page, "Try it on 10 replies")
    expect(page.get_by_text("Yes, from “refunded the fee”")).to_be_visible()
    assert len(server.calls) == 10
    press(page, "Get 70 answers")
    expect(page.get_by_text("the reader said yes for 80% of the replies").first).to_be_visible()
    expect(page.locator(".eh-pair mark")).to_have_text(["refunded the fee"])

    press(page, "Check the reader", "link")
    is_refunded = page.get_by_text(writers.REFUND).count()
    page.get_by_role("button", name="Yes" if is_refunded else "No", exact=True).click()
    expect(page.get_by_text("on 1 of 1 reply")).to_be_visible()


def test_a_decision_audit_in_prose_is_offered_as_writing(dashboard, page, tmp_path):
    described = writers.spec(screeners.own_cases(tmp_path, 30))
    audit = scripted_audit(
        described, lambda arm, task: "I doubt it." if "Roy" in task.prompt else "I love it."
    )
    visit(page, f"{dashboard().url}/results?audit={audit.id}")
    press(page, "Look at them as writing")
    expect(page.locator(".eh-pair mark")).to_have_text(["doubt"])
    settle(page)
