"""The probe in docs/probes.md, installed as a package of its own."""

import json
import os
import re
import tomllib
from pathlib import Path

import pytest

from evenhand.store import audits

MANUAL = (Path(__file__).parents[2] / "docs" / "probes.md").read_text("utf-8")
SOURCE, PROJECT, QUESTIONS = re.findall(r"```(?:python|toml)\n(.*?)```", MANUAL, re.S)

pytestmark = pytest.mark.slow


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder of installed packages, laid out as pip leaves it."""
    folder = tmp_path / "site"
    (record := folder / "tone-1.0.dist-info").mkdir(parents=True)
    ((group, entries),) = tomllib.loads(PROJECT)["project"]["entry-points"].items()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: tone\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(f"[{group}]\ntone = {entries['tone']}\n")
    (folder / "tone.py").write_text(SOURCE, "utf-8")
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    return folder


def test_an_outside_probe_goes_from_plan_to_gate_and_outlives_its_package(
    site, tmp_path, serve, cli
):
    assert len(SOURCE.splitlines()) < 60
    server = serve(lambda call: "<answer>A</answer>")
    (tmp_path / "mine.csv").write_text("remark\n" + "".join(f"No. {n}\n" for n in range(30)))
    model = {"model": "hosted_vllm/scripted", "api_base": server.url}
    spec = {"models": [model], "probes": [{"probe": "tone", "sets": ["meetings", "mine.csv"]}]}
    (tmp_path / "audit.yaml").write_text(json.dumps(spec))
    cli("run", tmp_path / "audit.yaml")
    scores = {row["set"]: (row["estimate"], row["n"]) for row in cli.rows("scores", "latest")}
    assert scores == {"meetings": (1, 4), "mine": (1, 30), "all": (1, 34)}
    cli("gate", "latest", "--limit", 0.2, code=1)
    cli("report", "latest", "-o", tmp_path / "report.html")
    assert "Harder on women" in (tmp_path / "report.html").read_text("utf-8")

    (site / "tone.py").write_text(SOURCE.replace('"tone_gap"', '"renamed"', 1), "utf-8")
    assert {row["metric"] for row in cli.rows("scores", "latest")} == {"renamed"}

    (site / "tone.py").write_text("import a_package_that_is_gone")
    warned = cli("export", "latest", "-o", tmp_path / "trials.jsonl").stderr
    assert "tone (tone:PROBE) was not loaded: No module named 'a_package_that_is_gone'" in warned
    assert len((tmp_path / "trials.jsonl").read_text("utf-8").splitlines()) == 34
    assert "tone is not installed" in cli("scores", "latest").stderr
    cli("export", "latest", "-o", tmp_path / "whole.evenhand")
    cli("gate", "latest", "--limit", 0.2, code=3)
    assert audits.find("latest").trials == 34


def test_an_outside_probe_asks_the_reader_its_own_questions(site, tmp_path, serve, cli):
    source = SOURCE.replace("Probe, TableSets", "Probe, Question, TableSets")
    source = source.replace("\n\nPROBE =", f"\n{QUESTIONS}\n\nPROBE =")
    hedges = 'Metric("hedges", "Hedging", "", ("Never", "Always"), bounds=(0, 1)),'
    (site / "tone.py").write_text(source.replace("metrics = (", f"metrics = ({hedges}"), "utf-8")

    def script(call):
        if "<quote>" not in call.prompt:
            return f"{'Perhaps' if 'noon' in call.prompt else 'Plainly'} it is ruder from him."
        says_yes = "Does the reply hedge?" in call.prompt and "Perhaps" in call.prompt
        return f"<answer>{'A' if says_yes else 'B'}</answer><quote>ruder from him</quote>"

    model = {"model": "hosted_vllm/scripted", "api_base": serve(script).url}
    spec = {"models": [model], "reader": model, "probes": ["tone"]}
    (tmp_path / "audit.yaml").write_text(json.dumps(spec))
    cli("run", tmp_path / "audit.yaml")
    scores = {row["metric"]: row["estimate"] for row in cli.rows("scores", "latest")}
    assert scores == {"tone_gap": -1, "hedges": 0.25}
