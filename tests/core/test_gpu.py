"""What a GPU would run, run on the CPU."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
import pytest
from tokenizers import Tokenizer

from humaninv_core.batching import Batcher
from humaninv_core.manifest import BUNDLED, GRAPH_FILE, TOKENIZER_FILE, ModelError
from humaninv_core.runtime import CPU, CUDA, batched_encoder
from humaninv_core.scorer import Scorer
from tests.service import GENERATED, HUMAN


def test_fp16_agrees_with_the_integer_model_whatever_shares_its_batch(scorer):
    encoder = batched_encoder(BUNDLED / GRAPH_FILE, CPU)
    half = Scorer(scorer.manifest, Tokenizer.from_file(str(BUNDLED / TOKENIZER_FILE)), encoder)
    for words in (HUMAN.split(), GENERATED.split()):
        assert half.read(words).involvement == pytest.approx(
            scorer.read(words).involvement, abs=0.03
        )
    ids = half.read(GENERATED.split()).tokens.ids
    short, long = (np.array([0, *ids[:length], 2]) for length in (70, 200))
    [alone], [padded, _] = encoder([short]), encoder([short, long])
    assert padded[:, 0].mean() == pytest.approx(alone[:, 0].mean(), abs=0.002)


def test_documents_that_wait_share_batches_sorted_by_length():
    batches, busy, go = [], threading.Event(), threading.Event()

    def run(ids, lengths):
        batches.append(lengths.tolist())
        busy.set()
        go.wait()
        return ids

    batcher = Batcher(run, size=2)
    with ThreadPoolExecutor(3) as pool:
        pool.submit(batcher, [np.arange(5)])
        busy.wait()
        answers = pool.map(batcher, [[np.arange(9), np.arange(1)], [np.arange(2), np.arange(8)]])
        while batcher._waiting.qsize() < 4:
            time.sleep(0.01)
        go.set()
    assert [[len(window) for window in answer] for answer in answers] == [[9, 1], [2, 8]]
    assert batches == [[5], [1, 2], [8, 9]]


def test_out_of_memory_halves_the_batch_until_one_window_is_too_much():
    sizes = []

    def run(ids, lengths):
        sizes.append(len(ids))
        if ids.size > 10:
            raise MemoryError
        return ids

    batcher, windows = Batcher(run, size=8), [np.arange(5) + start for start in range(8)]
    np.testing.assert_array_equal(batcher(windows), windows)
    assert sizes == [8, 4, 2, 2, 2, 2]
    with pytest.raises(MemoryError):
        batcher([np.arange(11)])


@pytest.mark.skipif(CUDA in onnxruntime.get_available_providers(), reason="CUDA is installed")
def test_cuda_that_is_missing_is_an_error():
    with pytest.raises(ModelError, match="cannot use CUDA"):
        Scorer.load(device="cuda")
