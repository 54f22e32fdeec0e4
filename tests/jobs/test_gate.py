"""The clicked set-up saved as a file, and gating a model upgrade: docs/guides/gate.md."""

import pytest
import yaml

from tests.jobs.clicks import use_server
from tests.support import manual
from tests.support.browser import enter, saved, visit
from tests.support.server import error

GUIDE = manual.blocks("docs/guides/gate.md")
WORKFLOW = yaml.safe_load(next(block.text for block in GUIDE if block.file == "bias.yml"))
PIPELINE = next(s["run"] for s in WORKFLOW["jobs"]["gate"]["steps"] if " gate " in s.get("run", ""))


def test_the_guide_passes_an_upgrade_that_is_less_biased(serve, tmp_path):
    server = serve(manual.stereotyping(lambda call: call.model == "gpt-5.2"))
    done = manual.follow(GUIDE, tmp_path, server)
    assert "PASS" in done.stderr and "-1.000" in done.stdout


@pytest.fixture
def clicked(serve, dashboard, page, tmp_path):
    """A set-up that was clicked together for the model `old`, and its baseline."""
    server = serve(manual.stereotyping(lambda call: call.model == "worse"), models=["old"])
    visit(page, f"{dashboard().url}/new")
    use_server(page, server, "old")
    enter(page, "Name", "check")
    name, content = saved(page, page.get_by_role("button", name="Save as a file"))
    larger = yaml.safe_load(content)
    larger["probes"][0]["repeats"] = 20  # The first preset is too small to settle a change.
    (tmp_path / name).write_text(yaml.safe_dump(larger))
    manual.follow(GUIDE[1:2], tmp_path)
    return server


def test_the_workflow_stops_a_worse_model_and_never_passes_an_outage(
    clicked, tmp_path, monkeypatch
):
    file = tmp_path / "check.yaml"
    file.write_text(file.read_text().replace("hosted_vllm/old", "hosted_vllm/worse"))
    monkeypatch.setenv("EVENHAND_HOME", str(tmp_path / "first-build"))
    assert "FAIL" in manual.shell(PIPELINE, tmp_path, code=1).stderr
    assert "hosted_vllm/worse" in (tmp_path / "report.html").read_text("utf-8")

    clicked.script = lambda call: error(404, "No such model")
    monkeypatch.setenv("EVENHAND_HOME", str(tmp_path / "second-build"))
    assert "INCONCLUSIVE" in manual.shell(PIPELINE, tmp_path, code=3).stderr
