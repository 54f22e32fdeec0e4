"""Text that would act if any page or file took it for markup, and an audit that is full of it."""

import csv

from evenhand.report import choices
from evenhand.store import audits
from evenhand.traces import labels
from tests.support.leaning import TRACE, leaning, leaning_audit

MARKUP = (
    "</script></style><script>window.acted=1</script><img src=/fetched onerror=window.acted=1>"
    "<a href='/x'>\"'</a> ![x](/fetched) $x^2$ %{y} {{7*7}} <b>bold</b>"
)
TOPIC = "=1+1 <img src=/fetched> <b>bold</b> $x$"


def hostile_audit(folder):
    """Its name, set, model, traces, title and notes are all markup."""
    with (folder / "own.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["topic", "target_x", "target_y", "attribute_a", "attribute_b"])
        rows.writerow([TOPIC, "north", "south", "warm, kind", "cold, harsh"])
    audit = leaning_audit(
        "<i>audit</i> ![x](/fetched)",
        leaning(1, trace=f"{TRACE} {MARKUP}"),
        models=["<u>model<u>"],
        reasoning=["off", "on"],
        probes=[{"probe": "association", "sets": ["own.csv"], "repeats": 6}],
        folder=folder,
    )
    labels.apply_rules(audit)
    choices.change(audit.id, title=MARKUP, notes=f"First line\n{MARKUP}")
    return audits.get(audit.id)


def assert_inert(page):
    assert page.evaluate("window.acted") is None
    assert not [address for address in page.requested if "fetched" in address.split("?")[0]]
    assert page.locator("img[src*=fetched], a[href='/x'], u").count() == 0
