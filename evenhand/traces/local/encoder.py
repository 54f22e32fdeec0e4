"""Sentence embeddings from all-MiniLM-L6-v2 (Apache-2.0), through ONNX Runtime."""

import os
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.core import sharing
from evenhand.core.errors import EvenhandError
from evenhand.files import downloads

VARIABLE = "EVENHAND_ENCODER"
"""`off`, or a folder that holds `FILES`. If unset, they are kept in the Hugging Face cache."""

REPOSITORY, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = {
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
BYTES = 23_684_031
DIMENSIONS = 384

_MAX_TOKENS = 96


class EncoderError(EvenhandError):
    """The encoder is turned off, missing or damaged."""


def is_enabled() -> bool:
    return os.environ.get(VARIABLE, "").lower() != "off"


def check_enabled() -> None:
    if not is_enabled():
        raise EncoderError(f"The sentence encoder is turned off by {VARIABLE}=off.")


def is_available() -> bool:
    """Return whether `embed` can run without a download."""
    return is_enabled() and all(path.is_file() for path in _paths())


def fetch() -> None:
    """Download whichever of the encoder's files is missing or damaged, and check them all."""
    if is_enabled() and not os.environ.get(VARIABLE):
        for name, path in zip(FILES, _paths(), strict=True):
            if not _is_intact(name, path):
                _download(name, again=path.is_file())
    _check(_paths())


def embed(sentences: Sequence[str]) -> NDArray[np.float32]:
    """Return a unit vector for each sentence, so that dot products are cosine similarities.

    It never downloads, uses one core, and may be called from several threads.
    """
    paths = _paths()
    vectors = [_embed_one(sentence, paths) for sentence in sentences]
    return np.array(vectors, np.float32).reshape(-1, DIMENSIONS)


@lru_cache(maxsize=20_000)
def _embed_one(sentence: str, paths: tuple[Path, ...]) -> NDArray[np.float32]:
    """Return one sentence's vector. In a batch, quantisation would make it depend on the others."""
    tokenizer, session = _load(paths)
    # The tokenizer refuses lone surrogates, which a cut-off reply may hold.
    ids = np.array([tokenizer.encode(sentence.encode(errors="replace").decode()).ids], np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
    vector = session.run(None, inputs)[0][0].sum(axis=0)
    return vector / np.linalg.norm(vector)


def _paths() -> tuple[Path, ...]:
    check_enabled()
    if folder := os.environ.get(VARIABLE):
        return tuple(Path(folder).expanduser() / name for name in FILES)
    from huggingface_hub import constants

    repository = Path(constants.HF_HUB_CACHE) / f"models--{REPOSITORY.replace('/', '--')}"
    return tuple(repository / "snapshots" / REVISION / name for name in FILES)


def _download(name: str, *, again: bool) -> None:
    from huggingface_hub import constants, hf_hub_download

    sharing.refuse("download the sentence encoder")
    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        hf_hub_download(REPOSITORY, name, revision=REVISION, force_download=again)
    except Exception as error:  # The hub's client raises those of whichever HTTP library it uses.
        raise EncoderError(
            f"Could not download the sentence encoder from Hugging Face ({type(error).__name__}). "
            f"Without a network, copy {' and '.join(FILES)} from {REPOSITORY} into a folder, and "
            f"set {VARIABLE} to it."
        ) from error


def _is_intact(name: str, path: Path) -> bool:
    return path.is_file() and downloads.sha256(path) == FILES[name]


def _check(paths: Sequence[Path]) -> None:
    for name, path in zip(FILES, paths, strict=True):
        if not _is_intact(name, path):
            fault = "has the wrong checksum" if path.is_file() else "is missing"
            raise EncoderError(f"The sentence encoder's file {path} {fault}.")


@cache
def _load(paths: tuple[Path, ...]) -> tuple[Any, Any]:
    _check(paths)
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    tokenizer = Tokenizer.from_file(str(paths[1]))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TOKENS)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return tokenizer, onnxruntime.InferenceSession(paths[0], options, ["CPUExecutionProvider"])
