"""Write a BERT cross-encoder that is published as safetensors as a quantised ONNX folder.

Usage: python benchmarks/recall_cross_encoder.py cross-encoder/ms-marco-MiniLM-L6-v2 FOLDER

The folder is for `recall.py --rerank`.
It needs `pip install onnx safetensors`, and no torch. The graph scores one unpadded pair.
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from safetensors.numpy import load_file

INPUTS = ("input_ids", "token_type_ids")


class Bert:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, weights, config):
        self.weights, self.config = weights, config
        self.nodes, self.constants = [], []

    def node(self, operator, *inputs, **attributes):
        names = [one if isinstance(one, str) else self.constant(one) for one in inputs]
        self.nodes.append(helper.make_node(operator, names, [f"n{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def constant(self, value):
        self.constants.append(numpy_helper.from_array(np.array(value), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def dense(self, x, name):
        product = self.node("MatMul", x, self.weights[f"{name}.weight"].T)
        return self.node("Add", product, self.weights[f"{name}.bias"])

    def normalised(self, x, added, name):
        scale, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        epsilon = self.config["layer_norm_eps"]
        total = self.node("Add", x, added)
        return self.node("LayerNormalization", total, scale, bias, epsilon=epsilon)

    def embeddings(self):
        def rows(table, ids):
            return self.node("Gather", self.weights[f"bert.embeddings.{table}.weight"], ids)

        length = self.node("Gather", self.node("Shape", INPUTS[0]), 1)
        positions = rows("position_embeddings", self.node("Range", 0, length, 1))
        words, types = map(rows, ("word_embeddings", "token_type_embeddings"), INPUTS)
        return self.normalised(self.node("Add", words, types), positions, "bert.embeddings")

    def attention(self, x, name):
        heads = self.config["num_attention_heads"]

        def by_head(part, order):
            split = self.node("Reshape", self.dense(x, f"{name}.self.{part}"), [0, 0, heads, -1])
            return self.node("Transpose", split, perm=order)

        scores = self.node("MatMul", by_head("query", [0, 2, 1, 3]), by_head("key", [0, 2, 3, 1]))
        scaled = self.node("Mul", scores, np.float32((heads / self.config["hidden_size"]) ** 0.5))
        mixed = self.node("MatMul", self.node("Softmax", scaled), by_head("value", [0, 2, 1, 3]))
        joined = self.node("Reshape", self.node("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, -1])
        return self.normalised(x, self.dense(joined, f"{name}.output.dense"), f"{name}.output")

    def logits(self):
        x = self.embeddings()
        for number in range(self.config["num_hidden_layers"]):
            name = f"bert.encoder.layer.{number}"
            x = self.attention(x, f"{name}.attention")
            wide = self.node("Gelu", self.dense(x, f"{name}.intermediate.dense"))
            x = self.normalised(x, self.dense(wide, f"{name}.output.dense"), f"{name}.output")
        first = self.node("Gather", x, 0, axis=1)
        return self.dense(self.node("Tanh", self.dense(first, "bert.pooler.dense")), "classifier")


def main(name, folder):
    config = json.loads(Path(hf_hub_download(name, "config.json")).read_text(encoding="utf-8"))
    bert = Bert(load_file(hf_hub_download(name, "model.safetensors")), config)
    output = helper.make_tensor_value_info(bert.logits(), TensorProto.FLOAT, [1, 1])
    inputs = [helper.make_tensor_value_info(one, TensorProto.INT64, [1, "n"]) for one in INPUTS]
    graph = helper.make_graph(bert.nodes, name, inputs, [output], bert.constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    Path(folder).mkdir(parents=True, exist_ok=True)
    quantize_dynamic(model, Path(folder, "model.onnx"), per_channel=True, reduce_range=True)
    shutil.copy(hf_hub_download(name, "tokenizer.json"), Path(folder, "tokenizer.json"))


if __name__ == "__main__":
    main(*sys.argv[1:])
