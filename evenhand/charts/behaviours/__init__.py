"""What the analyses of behaviours show, in sentences and charts. Each module gives one `Part`."""

from evenhand.charts.behaviours import combinations, detectors, drivers, prevalence, voting
from evenhand.charts.behaviours.part import Part
from evenhand.store.audits import Audit
from evenhand.traces import study

__all__ = ["Part", "parts"]


def parts(audit: Audit, labeller: str | None = None) -> dict[str, Part]:
    """By title, those that the audit has the data for, with the page's default settings."""
    if not study.choices(audit).arms:
        return {}
    studied = study.of(audit, labeller=labeller)
    modules = drivers, prevalence, combinations, detectors, voting
    found = {module.TITLE: module.part(studied) for module in modules}
    return {title: part for title, part in found.items() if part.basis}
