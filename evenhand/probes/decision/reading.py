"""What the words in a log's decision column mean."""

import re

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
