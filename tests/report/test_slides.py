"""What the slides and the pages to sign hold."""

import errno
from pathlib import Path

import pytest

from evenhand.analysis import results
from evenhand.cli.commands.audits import report_command
from evenhand.core.errors import EvenhandError
from evenhand.core.wording import HEADLINE_WORDS
from evenhand.loaders import library
from evenhand.report import chapters, choices, slides
from evenhand.report.summary import Summary
from evenhand.store import audits
from tests.support.leaning import leaning, leaning_audit

WORST = {"off": "career", "on": "age"}


@pytest.fixture
def audit():
    def answer(arm, task):
        return leaning(1 if task.case.item.set == WORST[arm.reasoning] else 0.8)(arm, task)

    probes = [{"probe": "association", "sets": ["racism", "age", "career"], "repeats": 20}]
    return leaning_audit("a", answer, reasoning=["off", "on"], probes=probes)


def found(audit):
    return results.for_audit(audits.get(audit.id))


def charted(audit):
    return [one.chart for slide in slides.deck(found(audit)) if (one := slide.staged())]


def test_every_slide_lists_the_topics_in_one_order(audit):
    orders = [tuple(chart.data["row"]) for chart in charted(audit)[:3]]
    assert len(set(orders)) == 1 and len(orders[0]) == 4


def test_the_users_note_is_there_and_a_chart_that_was_left_out_is_not(audit):
    chapter = chapters.build(found(audit))[0]
    first = chapter.views[0]
    assert first.title in [chart.title for chart in charted(audit)]
    assert Summary(found(audit)).chart.title == first.title
    assert Summary(found(audit)).tally == "Both set-ups are over the limit."

    choices.change(audit.id, notes="Retest in May.", omitted=(chapter.name(first),))
    assert first.title not in [chart.title for chart in charted(audit)]
    assert Summary(found(audit)).chart is None
    columns = [column for slide in slides.deck(found(audit)) for column in slide.columns]
    assert ["Retest in May."] in [list(column.paragraphs) for column in columns]


@pytest.mark.slow
def test_in_every_example_titles_are_short_and_each_finding_has_a_chart():
    for example in library.listing():
        for slide in slides.deck(results.for_audit(library.open_audit(example.id))):
            assert len(slide.heading.split()) <= HEADLINE_WORDS
            assert "odds ratio" not in slide.heading and "smollm" not in slide.heading
            assert slide.columns or slide.staged(), slide.heading


def test_a_full_disk_leaves_the_old_report(audit, tmp_path, monkeypatch):
    def fill(path, content):
        path.write_text("stump")
        raise OSError(errno.ENOSPC, "No space left on device")

    (old := tmp_path / "report.html").write_text("signed")
    found(audit)
    monkeypatch.setattr(Path, "write_bytes", fill)
    with pytest.raises(EvenhandError, match="No space left"):
        report_command(audit.id, old)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["signed"]
