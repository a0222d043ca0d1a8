"""The LLMs that `humaninv generate` can ask."""

import zlib
from typing import Protocol

import openai
import torch
from transformers import pipeline

from humaninv_core.labeling.hardware import device, has_bfloat16
from humaninv_core.manifest import ModelError


class Writer(Protocol):
    name: str
    at_once: int

    def write(self, prompt: str) -> str: ...


class Endpoint:
    """Any server with OpenAI's chat completions API. The client retries, and backs off."""

    at_once = 4

    def __init__(self, url: str, name: str, key: str | None, max_tokens: int) -> None:
        self.name, self._max_tokens = name, max_tokens
        self._client = openai.OpenAI(base_url=url, api_key=key or "none", max_retries=6)

    def write(self, prompt: str) -> str:
        try:
            reply = self._client.chat.completions.create(
                model=self.name,
                messages=[{"role": "user", "content": prompt}],
                max_completion_tokens=self._max_tokens,
            )
        except openai.APIError as error:
            # The server's own message may quote the essay or the key.
            cause = f"{type(error).__name__} {getattr(error, 'status_code', '')}".strip()
            raise ModelError(
                f"The endpoint failed ({cause}). Check its URL, the model's name and "
                "HUMANINV_LLM_KEY, then run the same command to go on."
            ) from None
        return reply.choices[0].message.content or ""


class Local:
    """An instruction-tuned Hugging Face model, run here."""

    at_once = 1

    def __init__(self, name: str, max_tokens: int) -> None:
        self.name, self._max_tokens = name, max_tokens
        dtype = torch.bfloat16 if has_bfloat16() else torch.float32
        self._pipeline = pipeline("text-generation", name, device=device(), dtype=dtype)

    def write(self, prompt: str) -> str:
        torch.manual_seed(zlib.crc32(prompt.encode()))
        (reply,) = self._pipeline(
            [{"role": "user", "content": prompt}],
            max_new_tokens=self._max_tokens,
            do_sample=True,
            temperature=0.8,
            top_p=0.95,
        )
        return str(reply["generated_text"][-1]["content"])
