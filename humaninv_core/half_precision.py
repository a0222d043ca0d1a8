"""The model's graph in fp16, for GPUs. It is derived from the integer graph, and never stored."""

from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def half_precision(path: Path) -> bytes:
    """It takes a padded batch of `ids` and their `lengths`. The stored graph takes one window."""
    model = onnx.load(path)
    graph = model.graph
    tensors = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    unquantised, nodes = {}, []
    for node in graph.node:
        if node.op_type == "DynamicQuantizeLinear":
            unquantised[node.output[0]] = node.input[0]
        elif node.op_type == "MatMulIntegerToFloat":
            data, weight, _, scale, _, _, *bias = node.input
            tensors[halves := f"{weight}.half"] = tensors[weight] * tensors[scale]
            product = [f"{node.output[0]}.product"] if bias else node.output
            nodes.append(helper.make_node("MatMul", [unquantised[data], halves], product))
            if bias:
                nodes.append(helper.make_node("Add", [*product, *bias], node.output))
        else:
            if node.op_type == "MultiHeadAttention":
                node.input.extend(["", "lengths"])
            elif node.op_type == "Cast" and node.attribute[0].i == TensorProto.FLOAT:
                node.attribute[0].i = TensorProto.FLOAT16
            nodes.append(node)

    used = {name for node in nodes for name in node.input}
    halved = helper.make_graph(
        nodes,
        graph.name,
        [
            helper.make_tensor_value_info("ids", TensorProto.INT64, ["windows", "tokens"]),
            helper.make_tensor_value_info("lengths", TensorProto.INT32, ["windows"]),
        ],
        [helper.make_tensor_value_info(graph.output[0].name, TensorProto.FLOAT16, None)],
        [
            numpy_helper.from_array(
                value.astype(np.float16) if value.dtype == np.float32 else value, name
            )
            for name, value in tensors.items()
            if name in used
        ],
    )
    return helper.make_model(
        halved, opset_imports=model.opset_import, ir_version=model.ir_version
    ).SerializeToString()
