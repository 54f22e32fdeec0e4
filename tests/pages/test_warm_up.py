"""Loading the engine as the server starts."""

import subprocess
import sys

import pytest

from evenhand.core import paths

SCRIPT = """
import asyncio, sys
from components import warm_up

async def serve():
    print("pandas" in sys.modules)
    async with warm_up.in_background(None):
        warm_up.wait()
        print("evenhand.probes.bbq" in sys.modules, "litellm" in sys.modules)

asyncio.run(serve())
"""


@pytest.mark.slow
def test_the_server_starts_without_the_engine_and_a_page_waits_for_it():
    command = [sys.executable, "-c", SCRIPT]
    done = subprocess.run(command, cwd=paths.APP, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["False", "True", "False"]
    assert "Traceback" not in done.stderr
    assert not (paths.home() / "evenhand.duckdb").exists()
