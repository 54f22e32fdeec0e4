"""What the analyses of behaviours show, in sentences and charts. Each module gives one `Part`."""

from evenhand.behaviours import (
    combinations_view,
    detectors_view,
    drivers_view,
    prevalence_view,
    scenarios_view,
    study,
    voting_view,
)
from evenhand.behaviours.part import Part
from evenhand.core.audit import Audit


def parts(audit: Audit) -> dict[str, Part]:
    """Return `findings` for an audit's usual probe and labeller."""
    return findings(study.for_audit(audit)) if study.choices(audit).arms else {}


def findings(studied: study.Study) -> dict[str, Part]:
    """Return, by title, the parts that have something to say, with default settings."""
    modules = (
        drivers_view,
        scenarios_view,
        prevalence_view,
        combinations_view,
        detectors_view,
        voting_view,
    )
    found = {module.TITLE: module.part(studied) for module in modules}
    return {title: part for title, part in found.items() if part.headline}
