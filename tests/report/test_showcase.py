import pytest

from evenhand.loaders.load import load
from evenhand.report import showcase


@pytest.mark.parametrize("bundled", showcase.bundled(), ids=lambda finding: finding.study)
def test_the_first_screens_figures_are_those_of_the_public_studies(mirror, bundled):
    found = showcase.computed(load([bundled.study]).audit)
    assert [list(row) for row in found.rows] == bundled.rows, "run scripts/compute_findings.py"
    assert (found.level, found.headline) == (bundled.level, bundled.headline)
