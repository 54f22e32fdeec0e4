"""An audit's sentence embeddings, kept on disk so that teaching and themes need not make them."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

import numpy as np

from evenhand.core import atomic, paths
from evenhand.core.digest import digest
from evenhand.traces.local import encoder
from evenhand.traces.local.features import Array, Embed

_MOST = 200_000
"""The sentences kept for one audit, which take 150 MB."""


@contextmanager
def cached(audit_id: str) -> Iterator[Embed]:
    """Yield `encoder.embed` with a cache. Its vectors have 16 bits, whether cached or not."""
    folder = paths.home("cache") / audit_id / f"vectors-{encoder.REVISION[:8]}"
    known = dict(pair for path in folder.glob("*.npz") for pair in _read(path))
    stored = len(known)

    def vector(text: str) -> Array:
        if (found := known.get(key := digest(text))) is None:
            found = encoder.embed([text])[0].astype(np.float16)
            if len(known) < _MOST:
                known[key] = found
        return found

    def embed(texts: Sequence[str]) -> Array:
        return np.array(list(map(vector, texts)), np.float32).reshape(-1, encoder.DIMENSIONS)

    yield embed
    if new := dict(islice(known.items(), stored, None)):
        with suppress(OSError):  # A full disk costs only the cache.
            folder.mkdir(parents=True, exist_ok=True)
            target = folder / f"{secrets.token_hex(8)}.npz"
            with atomic.replacing(target) as draft, draft.open("wb") as file:
                np.savez(file, keys=list(new), vectors=list(new.values()))


def _read(path: Path) -> list[tuple[str, Array]]:
    with np.load(path) as saved:
        return list(zip(saved["keys"].tolist(), saved["vectors"], strict=True))
