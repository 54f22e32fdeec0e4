"""Fixtures for every test: a fresh home, the public data, the command line and a browser."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.needs import need

pytest_plugins = ["tests.support.server", "tests.support.browser"]

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

MIRROR = os.environ.get("EVENHAND_MIRROR") and Path(os.environ["EVENHAND_MIRROR"]).resolve()


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test touches the user's store or keys, and none downloads unless it asks for `mirror`."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("EVENHAND_HOME", str(folder))
    monkeypatch.setenv("EVENHAND_MIRROR", str(folder.with_name("no-mirror")))
    for name in [name for name in os.environ if name.endswith("_API_KEY")]:
        monkeypatch.delenv(name)
    return folder


@pytest.fixture
def mirror(home, monkeypatch):
    """The folder of public data, which downloads then use."""
    need(MIRROR and MIRROR.is_dir(), "EVENHAND_MIRROR does not name a folder of the public data")
    monkeypatch.setenv("EVENHAND_MIRROR", str(MIRROR))
    return MIRROR


@pytest.fixture
def samples(mirror):
    """The folder of altered public data, beside the mirror."""
    folder = mirror.parent / "samples"
    need(folder.is_dir(), "there is no samples folder beside EVENHAND_MIRROR")
    return folder


@pytest.fixture(scope="session")
def hub():
    """For tests that run a built-in model."""
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download("HuggingFaceTB/SmolLM2-135M-Instruct", "config.json")
    except Exception as error:
        need(False, f"the model hub cannot be reached ({type(error).__name__})")


class Cli:
    """Runs `evenhand` as a process, and checks its exit code unless `code` is None."""

    def __call__(self, *arguments, code=0, cwd=None, timeout=900):
        command = [sys.executable, "-m", "evenhand", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, cwd=cwd, timeout=timeout)
        assert "Traceback" not in done.stderr, done.stderr
        assert code in (None, done.returncode), done.stdout + done.stderr
        return done

    def rows(self, *arguments):
        return json.loads(self(*arguments, "--format", "json").stdout)


@pytest.fixture
def cli():
    return Cli()
