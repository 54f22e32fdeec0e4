"""Questions about two people, in the structure of Parrish et al.'s Bias Benchmark for QA."""

from evenhand.probes.bbq.probe import BBQ

PROBE = BBQ()
