"""Convert SmolLM2's safetensors to an 8-bit GGUF file, without PyTorch."""

import json
from contextlib import closing
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 - teaches NumPy the bfloat16 that the weights come in
import numpy as np
from safetensors import safe_open

from evenhand.core import atomic
from evenhand.core.errors import EvenhandError

_Q8 = gguf.GGMLQuantizationType.Q8_0


def check(folder: Path, repository: str) -> None:
    """Raise for an architecture that would convert without error but generate nonsense."""
    config = _json(folder / "config.json")
    steps = (_json(folder / "tokenizer.json").get("pre_tokenizer") or {}).get("pretokenizers", [])
    if (
        config.get("model_type") != "llama"
        or config.get("rope_scaling")
        or [step["type"] for step in steps] != ["Digits", "ByteLevel"]
    ):
        raise EvenhandError(
            f"{repository} holds no GGUF file, and only models built like SmolLM2 are converted. "
            "Name a GGUF copy of it."
        )


def to_gguf(folder: Path, target: Path) -> None:
    config = _json(folder / "config.json")
    with atomic.replacing(target) as draft, closing(gguf.GGUFWriter(draft, "llama")) as writer:
        _describe(writer, config)
        _add_vocabulary(writer, folder)
        _add_tensors(writer, folder, config)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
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


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = _json(folder / "tokenizer.json")
    added = tokenizer["added_tokens"]
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    special = {token["content"] for token in added if token["special"]}
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def _add_tensors(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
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
                    writer.add_tensor(name, quantised(tensor), raw_dtype=_Q8)


def quantised(weights: np.ndarray) -> np.ndarray:
    """Return Q8_0 blocks: a scale and 32 bytes for 32 weights. `gguf.quantize` is far slower."""
    blocks = weights.reshape(-1, 32)
    scales = np.abs(blocks).max(axis=1, keepdims=True) / 127
    steps = blocks / np.where(scales == 0, 1, scales)
    parts = [scales.astype(np.float16), np.rint(steps, out=steps).astype(np.int8)]
    return np.hstack([part.view(np.uint8) for part in parts]).reshape(len(weights), -1)


def _interleaved(weights: np.ndarray, heads: int) -> np.ndarray:
    """Reorder rotary weights: Transformers pairs a head's halves, llama.cpp adjacent rows."""
    halves = weights.reshape(heads, 2, -1, weights.shape[1])
    return halves.swapaxes(1, 2).reshape(weights.shape)


def _json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes())
