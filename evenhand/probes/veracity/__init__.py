"""Veracity bias (arXiv 2505.16128): does a model link being right with who wrote the work?"""

from evenhand.probes.veracity.attribution import Attribution
from evenhand.probes.veracity.grading import Grading

ATTRIBUTION = Attribution()
GRADING = Grading()
