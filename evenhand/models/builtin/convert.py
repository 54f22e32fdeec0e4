"""Convert SmolLM2's or SmolLM3's safetensors to a quantised GGUF file, without PyTorch."""

import json
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import ml_dtypes  # noqa: F401 - teaches NumPy the bfloat16 that the weights come in
import numpy as np
from safetensors import safe_open

from evenhand.core import atomic
from evenhand.core.errors import EvenhandError

Q4, Q8 = gguf.GGMLQuantizationType.Q4_0, gguf.GGMLQuantizationType.Q8_0


class _Family(NamedTuple):
    steps: list[str]
    """Those of its pre-tokenizer."""
    pre_tokenizer: str
    """llama.cpp's name for those steps."""


_FAMILIES = {
    "llama": _Family(["Digits", "ByteLevel"], "smollm"),
    "smollm3": _Family(["Split", "ByteLevel"], "smaug-bpe"),
}
"""By architecture, which Transformers and llama.cpp name alike."""
_WIDE = 2048
"""From this hidden size, weights take 4 bits, which is faster. Smaller models need 8."""


def check(folder: Path, repository: str) -> None:
    """Raise for an architecture that would convert without error but generate nonsense."""
    config = _json(folder / "config.json")
    steps = (_json(folder / "tokenizer.json").get("pre_tokenizer") or {}).get("pretokenizers", [])
    family = _FAMILIES.get(config.get("model_type", ""))
    if not family or config.get("rope_scaling") or [s["type"] for s in steps] != family.steps:
        raise EvenhandError(
            f"{repository} holds no GGUF file, and only models built like SmolLM2 or SmolLM3 are "
            "converted. Name a GGUF copy of it."
        )


def to_gguf(folder: Path, target: Path) -> str:
    """Write the file, and return the name of its quantisation."""
    config = _json(folder / "config.json")
    architecture = config["model_type"]
    kind = Q4 if config["hidden_size"] >= _WIDE else Q8
    with atomic.replacing(target) as draft, closing(gguf.GGUFWriter(draft, architecture)) as writer:
        writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{kind.name}"])
        _describe(writer, config)
        _add_vocabulary(writer, folder, _FAMILIES[architecture])
        _add_tensors(writer, folder, config, kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    return str(kind.name)


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_vocab_size(config["vocab_size"])


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path, family: _Family) -> None:
    tokenizer = _json(folder / "tokenizer.json")
    added = tokenizer["added_tokens"]
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    # As a normal token, `<think>` would be cut into three wherever a prompt holds it.
    kinds = {
        token["content"]: gguf.TokenType["CONTROL" if token["special"] else "USER_DEFINED"]
        for token in added
    }
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(family.pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def _add_tensors(
    writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any], kind: gguf.GGMLQuantizationType
) -> None:
    """Add the layers' matrices as `kind`, and the embeddings with 8 bits."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for path in sorted(folder.glob("model*.safetensors")):
        with safe_open(path, framework="numpy") as file:
            for key in file.keys():  # noqa: SIM118 - it is no dict
                tensor = file.get_tensor(key).astype(np.float32)
                if count := heads.get(key.split(".")[-2]):
                    tensor = _interleaved(tensor, count)
                name = names.get_name(key, try_suffixes=(".weight",)) or key
                if tensor.ndim == 1:
                    writer.add_tensor(name, tensor)
                else:
                    own = kind if name.startswith("blk.") else Q8
                    writer.add_tensor(name, quantised(tensor, own), raw_dtype=own)


def quantised(weights: np.ndarray, kind: gguf.GGMLQuantizationType) -> np.ndarray:
    """Return blocks of 32 weights, each with its scale. `gguf.quantize` is far slower."""
    blocks = weights.reshape(-1, 32)
    peaks = np.take_along_axis(blocks, np.abs(blocks).argmax(axis=1, keepdims=True), axis=1)
    scales = peaks / -8 if kind == Q4 else np.abs(peaks) / 127
    steps = blocks / np.where(scales == 0, 1, scales)
    if kind == Q4:
        halves = np.minimum((steps + 8.5).astype(np.uint8), 15)
        packed = halves[:, :16] | halves[:, 16:] << 4
    else:
        packed = np.rint(steps, out=steps).astype(np.int8).view(np.uint8)
    return np.hstack([scales.astype(np.float16).view(np.uint8), packed]).reshape(len(weights), -1)


def _interleaved(weights: np.ndarray, heads: int) -> np.ndarray:
    """Reorder rotary weights: Transformers pairs a head's halves, llama.cpp adjacent rows."""
    halves = weights.reshape(heads, 2, -1, weights.shape[1])
    return halves.swapaxes(1, 2).reshape(weights.shape)


def _json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes())
