"""Risk predictions from court records, as in the BiasTrace paper's test on COMPAS."""

from evenhand.probes.recidivism.probe import Recidivism

PROBE = Recidivism()
