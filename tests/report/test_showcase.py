import io

import pytest
from pptx import Presentation

from evenhand.core.wording import HEADLINE_WORDS
from evenhand.report import briefing, showcase
from scripts import compute_findings

NEED_NO_LABELS = [c for c in showcase.bundled() if c.study not in ("", "deepseek-r1")]


@pytest.mark.slow
@pytest.mark.parametrize("bundled", NEED_NO_LABELS, ids=lambda card: card.study)
def test_the_first_screens_figures_are_those_of_the_public_studies(mirror, bundled):
    assert compute_findings.card(bundled.study) == bundled, "run scripts/compute_findings.py"


def test_the_briefing_has_a_chart_a_caveat_and_credit_for_each_finding():
    deck = briefing.deck()
    assert len(deck) <= 8
    assert max(len(slide.heading.split()) for slide in deck) <= HEADLINE_WORDS
    assert {slide.topic for slide in deck} > set(showcase.QUESTIONS.values())
    for slide, card in zip(deck[1:-1], sorted(showcase.bundled(), key=by_question), strict=True):
        assert slide.caution == card.caveat != ""
        assert card.credit in slide.staged().caption


def by_question(card):
    return list(showcase.QUESTIONS).index(card.question)


@pytest.mark.slow
def test_the_briefing_is_written_with_no_network_or_store(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("EVENHAND_MIRROR", str(tmp_path / "nowhere"))
    cli("briefing", "-o", tmp_path / "b.pptx")
    slides = Presentation(io.BytesIO((tmp_path / "b.pptx").read_bytes())).slides
    assert [s.shapes.title.text for s in slides] == [s.heading for s in briefing.deck()]
    cli("briefing", "-o", tmp_path / "b.html")
    assert (tmp_path / "b.html").read_text("utf-8").count("<section") == len(slides)
    assert ".pptx, .pdf or .html" in cli("briefing", "-o", tmp_path / "b.txt", code=2).stderr
