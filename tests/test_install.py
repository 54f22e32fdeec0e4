"""Evenhand works when it is installed outside the checkout."""

import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml
from playwright.sync_api import expect

from tests.release import public
from tests.support import runs
from tests.support.browser import visit
from tests.support.needs import need

ROOT = Path(__file__).parent.parent


def output(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(params=["wheel", "git"])
def installed(request, tmp_path, monkeypatch):
    """The command, in an environment of its own that borrows only our dependencies."""
    need(shutil.which("git") and (ROOT / ".git").exists(), "this is not a git checkout")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    pip, env = (sys.executable, "-m", "pip"), tmp_path / "env"
    source = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        output(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        (source,) = tmp_path.glob("evenhand-*.whl")
    output(sys.executable, "-m", "venv", "--without-pip", env)
    output(*pip, "--python", env / "bin" / "python", "install", "--no-deps", source)
    (packages,) = env.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    where = "from evenhand.core import paths; print(paths.APP)"
    assert output(env / "bin" / "python", "-c", where, cwd=tmp_path).startswith(str(packages))
    return env / "bin" / "evenhand"


def test_it_runs_an_audit_and_serves_the_dashboard(
    installed, serve, dashboard, page, tmp_path, monkeypatch
):
    spec = runs.spec(runs.model(serve(runs.play)), repeats=2)
    (tmp_path / "check.yaml").write_text(yaml.safe_dump(spec))
    output(installed, "run", "check.yaml", cwd=tmp_path)
    listed = json.loads(output(installed, "list", "--format", "json", cwd=tmp_path))
    assert (listed[0]["state"], listed[0]["trials"]) == ("done", 12)
    assert listed[-1]["origin"] == "example"

    visit(page, f"{dashboard(program=[installed], cwd=tmp_path).url}/results")
    expect(page.get_by_text("Run here: check").first).to_be_visible()
    expect(page.locator(".js-plotly-plot .point").first).to_be_attached()

    released, fixtures = tmp_path / "released", ROOT / "tests" / "release" / "6c541eb"
    released.mkdir()
    public.unpack_store(fixtures, released)
    monkeypatch.setenv("EVENHAND_HOME", str(released))
    assert "association" in output(installed, "scores", "seven", "--format", "csv", cwd=tmp_path)
    monkeypatch.setenv("EVENHAND_HOME", str(tmp_path / "empty"))
    loaded = output(installed, "load", fixtures / "seven.evenhand", cwd=tmp_path).strip()
    assert "association" in output(installed, "scores", loaded, "--format", "csv", cwd=tmp_path)
