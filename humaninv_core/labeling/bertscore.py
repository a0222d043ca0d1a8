"""BERTScore between a person's input and a text, word by word and at any length."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import torch
from transformers import AutoModel, AutoTokenizer

from humaninv_core.labeling.hardware import attention, device, has_bfloat16
from humaninv_core.manifest import Labeller
from humaninv_core.windows import Floats, Tokens, Windower


@dataclass(frozen=True)
class Match:
    """Recall is a mean over the text's tokens, precision over the input's."""

    recall: float
    precision: float
    word_recall: Floats

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall)


class Matcher:
    def __init__(self, labeller: Labeller, *, exact: bool = True) -> None:
        """Without `exact`, bfloat16 is used where it is faster; recall moves by under 0.001."""
        self._encoder = AutoModel.from_pretrained(
            labeller.model,
            num_hidden_layers=labeller.layer,
            dtype=torch.bfloat16 if has_bfloat16() and not exact else torch.float32,
            attn_implementation=attention(),
        )
        self._encoder.to(device()).eval()
        self._windower = Windower(
            AutoTokenizer.from_pretrained(labeller.model).backend_tokenizer, max_tokens=512
        )
        # One draft usually has several rewrites, which are labelled in a row.
        self._embed_input = lru_cache(maxsize=8)(self._embed)

    def _embed(self, words: tuple[str, ...]) -> tuple[Tokens, torch.Tensor, torch.Tensor]:
        """Unit vectors of the text's tokens, and those with the windows' marks after them."""
        tokens = self._windower.cut(words)
        if not tokens.windows:
            raise ValueError("BERTScore needs at least one word on each side.")
        inner, marks = [], []
        for window in tokens.windows:
            ids = torch.from_numpy(self._windower.framed(tokens.ids[window])).to(device())
            states = self._encoder(ids[None]).last_hidden_state[0].float()
            inner.append(states[1:-1])
            marks.append(states[[0, -1]])
        vectors = torch.nn.functional.normalize(torch.cat(inner + marks), dim=-1)
        return tokens, vectors[: len(tokens.ids)], vectors

    @torch.inference_mode()
    def match(self, human_input: Sequence[str], text: Sequence[str]) -> Match:
        _, given, given_and_marks = self._embed_input(tuple(human_input))
        tokens, written, written_and_marks = self._embed(tuple(text))
        # As in bert-score, a token may match a mark, but marks are not averaged.
        recall = _nearest(written, given_and_marks)
        precision = _nearest(given, written_and_marks)
        return Match(
            float(recall.mean()), float(precision.mean()), tokens.word_means(recall, len(text))
        )


def _nearest(vectors: torch.Tensor, among: torch.Tensor) -> Floats:
    return torch.cat([(part @ among.T).amax(1) for part in vectors.split(2048)]).cpu().numpy()
