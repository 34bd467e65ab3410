"""Fetch SmolLM2 from Hugging Face and write it as a GGUF file that llama.cpp can serve."""

import json
from collections.abc import Iterator
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def write_gguf(target: Path) -> None:
    config = _settings("config.json")
    partial = target.with_suffix(".partial")
    writer = gguf.GGUFWriter(partial, "llama")
    _describe_network(writer, config)
    _describe_tokenizer(writer, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, weights in _tensors(Path(hf_hub_download(MODEL, "model.safetensors"))):
        if count := heads.get(name.split(".")[-2]):
            weights = _interleaved(weights, count)
        stored = weights.astype(np.float16) if weights.ndim == 2 else weights
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), stored)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.replace(target)


def _settings(name: str) -> dict:
    return json.loads(Path(hf_hub_download(MODEL, name)).read_bytes())


def _describe_network(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _describe_tokenizer(writer: gguf.GGUFWriter, config: dict) -> None:
    tokenizer = _settings("tokenizer.json")
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if t in special else kinds.NORMAL for t in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_settings("tokenizer_config.json")["chat_template"])


def _tensors(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    """Each tensor as float32. numpy has no bfloat16, which is a float32's upper half."""
    content = memoryview(path.read_bytes())
    data_start = 8 + int.from_bytes(content[:8], "little")
    header = json.loads(bytes(content[8:data_start]))
    header.pop("__metadata__", None)
    for name, tensor in header.items():
        if tensor["dtype"] != "BF16":
            raise ValueError(f"{name} is {tensor['dtype']}, and only BF16 is read")
        start, end = (data_start + offset for offset in tensor["data_offsets"])
        halves = np.frombuffer(content[start:end], "<u2").astype(np.uint32)
        yield name, (halves << 16).view(np.float32).reshape(tensor["shape"])


def _interleaved(weights: np.ndarray, heads: int) -> np.ndarray:
    """llama.cpp rotates neighbouring rows together; the checkpoint pairs a head's two halves."""
    by_half = weights.reshape(heads, 2, -1, weights.shape[-1])
    return by_half.transpose(0, 2, 1, 3).reshape(weights.shape)
