"""Stable names and seeds, the same on every machine and in every release."""

import hashlib
import json
import random


def digest(*parts: object) -> str:
    """Sixteen hex digits that depend only on the JSON form of `parts`."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def seeded(*parts: object) -> random.Random:
    """A generator of its own for one draw, so adding a draw never moves another."""
    return random.Random(int(digest(*parts), 16))
