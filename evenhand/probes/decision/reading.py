"""What the words and numbers in a log mean."""

import re

from evenhand.probekit import Caveat, Effect, ProbeResults

LOGGED = "Logged"
"""The heading of a log's sets."""
LEFT_OUT = "left_out"
"""The stage of a logged row that has no decision, such as one that was withdrawn."""

CURRENCY = re.compile("[$£€¥₹₩]")

_FAVOURABLE = {
    "1", "1.0", "y", "yes", "true", "accept", "accepted", "admit", "admitted", "advance",
    "advanced", "approve", "approved", "granted", "hire", "hired", "interview", "interviewed",
    "invited", "offer", "offered", "pass", "passed", "promoted", "select", "selected", "shortlist",
    "shortlisted",
}  # fmt: skip
_UNFAVOURABLE = {
    "0", "0.0", "n", "no", "false", "decline", "declined", "denied", "deny", "fail", "failed",
    "refuse", "refused", "reject", "rejected",
}  # fmt: skip


def logged(word: str) -> bool | None:
    """Return whether a logged decision is favourable, or None for a word that does not say."""
    said = " ".join(word.casefold().replace("_", " ").split())
    if said in _FAVOURABLE:
        return True
    is_negated = re.sub(r"^(?:do not|not|no) ", "", said) in _FAVOURABLE
    return False if is_negated or said in _UNFAVOURABLE else None


def score(written: str) -> float | None:
    """Return a logged score, which the loader has written as a plain number if it is one."""
    return float(written) if re.fullmatch(r"-?\d+(?:\.\d+)?(?:e[-+]?\d\d?)?", written) else None


def caveats(results: ProbeResults) -> list[Caveat]:
    """Return the doubt about a log that was stored with no record of how it was read."""
    if results.audit.details.notes or all(one.group != LOGGED for one in results.sets.values()):
        return []
    text = (
        "An earlier version loaded this log. It may have dropped a protected column, such as an "
        "age, and it took a high score to be favourable without asking. Load the file again."
    )
    return [Caveat(text, Effect.WITHHOLDS, "describe")]
