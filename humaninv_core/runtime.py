"""The exported graph, run by onnxruntime: as integers on a CPU, or in fp16 on a GPU."""

import re
from pathlib import Path

import numpy as np
import onnxruntime

from humaninv_core.batching import Batcher
from humaninv_core.manifest import ModelError
from humaninv_core.reading import Encoder
from humaninv_core.windows import Floats, Integers

CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
# onnxruntime has no exception class for it.
_OUT_OF_MEMORY = re.compile("Failed to allocate memory|out of memory|_STATUS_ALLOC_FAILED")


def onnx_encoder(graph: Path, device: str = "auto", threads: int = 1) -> Encoder:
    """Any number of threads may call the encoder at once; `threads` is what each call uses."""
    if device not in ("auto", "cpu", "cuda"):
        raise ModelError(f"The device must be auto, cpu or cuda, not {device!r}.")
    if device != "cpu" and CUDA in onnxruntime.get_available_providers():
        onnxruntime.preload_dlls()
        if encoder := batched_encoder(graph, CUDA):
            return encoder
    if device == "cuda":
        raise ModelError(
            "HUMANINV_DEVICE is cuda, but onnxruntime cannot use CUDA here. It needs an NVIDIA "
            "driver and the `gpu` extra, installed as docs/deployment.md says."
        )
    return _cpu_encoder(graph, threads)


def _cpu_encoder(graph: Path, threads: int) -> Encoder:
    """Each window runs alone and unpadded, so only its own text sets its integers' scale."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Memory plans are kept for each window length, and would only grow.
    options.enable_mem_pattern = False
    session = onnxruntime.InferenceSession(
        graph,
        options,
        providers=[CPU],
        # On a CPU the fused operator takes several times as long as its two parts.
        disabled_optimizers=["SkipLayerNormFusion"],
    )
    return lambda windows: [session.run(None, {"ids": ids[None]})[0][0] for ids in windows]


def batched_encoder(graph: Path, provider: str) -> Batcher | None:
    """None if the provider does not start, in which case onnxruntime itself only warns."""
    from humaninv_core.half_precision import half_precision

    session = onnxruntime.InferenceSession(half_precision(graph), providers=[provider])
    if provider not in session.get_providers():
        return None
    session.disable_fallback()

    def run(ids: Integers, lengths: Integers) -> Floats:
        try:
            (outputs,) = session.run(None, {"ids": ids, "lengths": lengths.astype(np.int32)})
        except Exception as error:
            if _OUT_OF_MEMORY.search(str(error)):
                raise MemoryError from error
            raise
        if not np.isfinite(outputs).all():
            raise ModelError("This model overflows in fp16. Run it with HUMANINV_DEVICE=cpu.")
        return outputs.astype(np.float32)

    return Batcher(run)
