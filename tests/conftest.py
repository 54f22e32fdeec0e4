"""Fixtures for every test: a fresh home, the public data and the model hub."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.needs import need

pytest_plugins = [f"tests.support.{name}" for name in ("browser", "command", "server", "tiers")]

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

# Or a labelling worker would follow every run and load, those of wider fixtures too.
os.environ["EVENHAND_ENCODER"] = "off"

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


@pytest.fixture
def encoder(home, monkeypatch):
    """The real sentence encoder. With it, `local` labelling follows every run and load."""
    from evenhand.traces.local import encoder

    monkeypatch.delenv(encoder.VARIABLE)
    try:
        encoder.fetch()
    except encoder.EncoderError as error:
        need(False, str(error))
    return encoder
