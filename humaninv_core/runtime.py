"""The exported graph, run by onnxruntime."""

from pathlib import Path

import onnxruntime

from humaninv_core.manifest import ModelError
from humaninv_core.reading import Encoder


def onnx_encoder(graph: Path, device: str = "auto", threads: int = 1) -> Encoder:
    """Any number of threads may call the encoder at once; `threads` is what each call uses."""
    if device not in ("auto", "cpu"):
        raise ModelError(f"This release scores on the CPU only, not on {device!r}. Use `cpu`.")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Memory plans are kept for each window length, and would only grow.
    options.enable_mem_pattern = False
    session = onnxruntime.InferenceSession(
        graph,
        options,
        providers=["CPUExecutionProvider"],
        # On a CPU the fused operator takes several times as long as its two parts.
        disabled_optimizers=["SkipLayerNormFusion"],
    )
    return lambda ids: session.run(None, {"ids": ids[None]})[0][0]
