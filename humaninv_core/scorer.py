"""An extracted document in, an estimate out."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from tokenizers import Tokenizer

from humaninv_core import calibration
from humaninv_core.batching import Batcher
from humaninv_core.cleaning import Word, core, split_words
from humaninv_core.language import is_english
from humaninv_core.manifest import GRAPH_FILE, TOKENIZER_FILE, Manifest, model_folder
from humaninv_core.passages import Labels, machine_words, runs
from humaninv_core.reading import Encoder, Reading, read
from humaninv_core.results import Estimate, Extraction, NotScored, Reason, Section, Span
from humaninv_core.runtime import onnx_encoder
from humaninv_core.windows import Windower

# On less, an estimate is little better than a guess.
MIN_WORDS = 50
# Enough to tell the language by, also in scripts that put no spaces between words.
_MIN_LETTERS_FOR_LANGUAGE = 150
DOCUMENTS_IN_A_BATCH = 8


class Scorer:
    """Safe to share between threads."""

    def __init__(self, manifest: Manifest, tokenizer: Tokenizer, encoder: Encoder) -> None:
        self.manifest = manifest
        self.version = manifest.version
        # How many documents to score at once, each in a thread, to keep the device busy.
        self.at_once = DOCUMENTS_IN_A_BATCH if isinstance(encoder, Batcher) else 1
        self._windower = Windower(tokenizer, manifest.max_tokens)
        self._encoder = encoder

    @classmethod
    def load(cls, model: str | Path | None = None, device: str = "auto", threads: int = 1) -> Self:
        folder = model_folder(model)
        return cls(
            Manifest.load(folder),
            Tokenizer.from_file(str(folder / TOKENIZER_FILE)),
            onnx_encoder(folder / GRAPH_FILE, device, threads),
        )

    def read(self, words: Sequence[str]) -> Reading:
        return read(words, self._windower, self._encoder)

    def score(self, extraction: Extraction) -> Estimate:
        """Raises NotScored for a text that is too short or not English."""
        words = split_words(extraction.text, extraction.excluded)
        cleaned = [word.text for word in words]
        count = sum(core(word) is not None for word in cleaned)
        _require_scorable(cleaned, count)
        reading = self.read(cleaned)
        fit = self.manifest.calibration
        return Estimate(
            words=count,
            involvement=calibration.involvement(fit, reading.involvement),
            interval=calibration.interval(fit, reading),
            human_spans=tuple(_word_spans(extraction.text, words, reading.human_word_odds > 0)),
            machine_spans=tuple(
                _passages(extraction, words, machine_words(reading.machine_odds, self.manifest.crf))
            ),
            sections=tuple(
                Section(
                    words[reading.tokens.word[window.start]].start,
                    words[reading.tokens.word[window.stop - 1]].end,
                    calibration.involvement(fit, reading.token_involvement[window].mean()),
                )
                for window in reading.tokens.windows
            ),
        )


def _require_scorable(words: list[str], count: int) -> None:
    telling = (
        count >= MIN_WORDS or sum(map(str.isalpha, "".join(words))) > _MIN_LETTERS_FOR_LANGUAGE
    )
    if count and telling and not is_english(words):
        raise NotScored(
            Reason.UNSUPPORTED_LANGUAGE,
            "The text does not seem to be English prose, and the model knows nothing else. "
            "Assess it without a score.",
        )
    if count < MIN_WORDS:
        raise NotScored(
            Reason.TOO_SHORT,
            f"A score needs at least {MIN_WORDS} words of prose, and this has {count}. "
            "Check that the whole work was submitted.",
        )


def _word_spans(text: str, words: list[Word], chosen: Labels) -> Iterator[Span]:
    for at in np.flatnonzero(chosen):
        start, end, _ = words[at]
        if letters := core(text[start:end]):
            yield start + letters[0], start + letters[1]


def _passages(extraction: Extraction, words: list[Word], machine: Labels) -> Iterator[Span]:
    """A passage pauses for each excluded part, which was never judged."""
    pauses = np.searchsorted(
        [word.start for word in words], [part.start for part in extraction.excluded]
    )
    for first, last in runs(machine):
        cuts = [first, *np.unique(pauses[(first < pauses) & (pauses < last)]), last]
        for start, end in pairwise(cuts):
            yield words[start].start, words[end - 1].end
