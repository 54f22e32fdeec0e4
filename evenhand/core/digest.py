"""Stable names and seeds, the same on every machine and in every release."""

import hashlib
import json
import random


def digest(*parts: object) -> str:
    """Return 16 hex digits that depend only on the JSON form of `parts`."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def seeded(*parts: object) -> random.Random:
    """Return a generator seeded by `parts`, so that adding one draw never changes another."""
    return random.Random(int(digest(*parts), 16))
