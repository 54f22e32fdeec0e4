import os

import pytest


def need(present, why):
    """Skip for lack of something outside the project. In CI, where nothing may skip, fail."""
    if not present:
        (pytest.fail if os.environ.get("EVENHAND_NO_SKIPS") else pytest.skip)(why)
