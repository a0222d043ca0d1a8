"""OpenAI's RoBERTa-base detector, for speed.py: python peer.py export|torch|onnx FOLDER

It reads each text whole, in unpadded windows of 512 tokens, on every core.
"""

import sys
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

NAME = "openai-community/roberta-base-openai-detector"


def torch_model():
    from transformers import AutoModelForSequenceClassification, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    return AutoModelForSequenceClassification.from_pretrained(NAME).eval().requires_grad_(False)


def export(folder):
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoTokenizer

    AutoTokenizer.from_pretrained(NAME).save_pretrained(folder)
    torch.onnx.export(
        torch_model(),
        torch.zeros(1, 16, dtype=torch.long),
        folder / "fp32.onnx",
        input_names=["ids"],
        dynamic_axes={"ids": {1: "tokens"}},
        dynamo=False,
    )
    quantize_dynamic(folder / "fp32.onnx", folder / "int8.onnx", reduce_range=True)


def detector(form, folder):
    if form == "torch":
        import torch

        model = torch_model()
        return lambda ids: model(torch.from_numpy(ids)).logits.numpy()
    import onnxruntime

    session = onnxruntime.InferenceSession(folder / "int8.onnx")
    return lambda ids: session.run(None, {"ids": ids})[0]


def score(form, folder):
    detect, tokenizer = detector(form, folder), Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_truncation(512)
    for path in (folder / "essays").iterdir():
        first = tokenizer.encode(path.read_text())
        logits = [detect(np.array([window.ids])) for window in (first, *first.overflowing)]
        print(path.name, np.mean(logits, axis=(0, 1)))


if __name__ == "__main__":
    form, folder = sys.argv[1], Path(sys.argv[2])
    if form == "export":
        export(folder)
    else:
        score(form, folder)
