"""Marks tests as slow, which keeps them out of `make test-quick`, by their fixtures or their file.

Any other test that takes over about 2 seconds carries `@pytest.mark.slow` itself.
"""

import pytest

SLOW_FIXTURES = {
    "page": "a browser",
    "chromium": "a browser",
    "hub": "a real model",
    "encoder": "a real model",
    "mirror": "whole public data sets",
    "cli": "a process for each command",
    "dashboard": "a server process",
    "undisturbed": "worker processes",
}
SLOW_FILES = (
    "jobs/*",
    "test_chance.py",
    "test_*simulations.py",
    "test_*_faults.py",
    "test_interruptions.py",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.keys() & set(item.fixturenames) or any(map(item.path.match, SLOW_FILES)):
            item.add_marker(pytest.mark.slow)
