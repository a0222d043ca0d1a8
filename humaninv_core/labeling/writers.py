"""The LLMs that `humaninv generate` can ask."""

import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

import openai
import torch
from transformers import pipeline

from humaninv_core.labeling.hardware import device, has_bfloat16
from humaninv_core.manifest import ModelError

REQUESTS_AT_ONCE = 4
# Writing one text at a time would leave the processor waiting for memory.
LOCAL_BATCH = 20


class Writer(Protocol):
    name: str

    def write(self, prompts: Sequence[str]) -> Iterator[str]: ...


class Endpoint:
    """Any server with OpenAI's chat completions API. The client retries, and backs off."""

    def __init__(self, url: str, name: str, key: str | None, max_tokens: int) -> None:
        self.name, self._max_tokens = name, max_tokens
        self._client = openai.OpenAI(base_url=url, api_key=key or "none", max_retries=6)

    def write(self, prompts: Sequence[str]) -> Iterator[str]:
        with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
            yield from pool.map(self._ask, prompts)

    def _ask(self, prompt: str) -> str:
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

    def __init__(self, name: str, max_tokens: int) -> None:
        self.name, self._max_tokens = name, max_tokens
        dtype = torch.bfloat16 if has_bfloat16() else torch.float32
        self._pipeline = pipeline("text-generation", name, device=device(), dtype=dtype)
        tokenizer = self._pipeline.tokenizer
        assert tokenizer
        tokenizer.padding_side = "left"
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token

    def write(self, prompts: Sequence[str]) -> Iterator[str]:
        for start in range(0, len(prompts), LOCAL_BATCH):
            batch = prompts[start : start + LOCAL_BATCH]
            torch.manual_seed(zlib.crc32(batch[0].encode()))
            for (reply,) in self._pipeline(
                [[{"role": "user", "content": prompt}] for prompt in batch],
                batch_size=len(batch),
                max_new_tokens=self._max_tokens,
                do_sample=True,
                temperature=0.8,
                top_p=0.95,
            ):
                yield reply["generated_text"][-1]["content"]
