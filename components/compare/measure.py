"""Choosing the primary metric that a chart shows."""

from collections.abc import Sequence

from components import state
from evenhand import probes
from evenhand.core import wording
from evenhand.probekit.verdict import Verdict


def pick(verdicts: Sequence[Verdict]) -> tuple[str, str]:
    """Return a probe and a metric, by name. By default the first verdict's, in the URL's probe."""
    keys = {f"{v.probe}:{v.metric}": (v.probe, v.metric) for v in verdicts}
    if len(keys) == 1:
        return verdicts[0].probe, verdicts[0].metric
    titles = {
        key: f"{probe.title}: {wording.uncapital(metric.title)}"
        for probe in probes.all_probes().values()
        for metric in probe.primary
        if (key := f"{probe.name}:{metric.name}") in keys
    }
    default = min(keys, key=lambda key: keys[key][0] != state.get("probe"))
    return keys[state.select("Measure in the chart", "measure", titles, default=default, width=560)]
