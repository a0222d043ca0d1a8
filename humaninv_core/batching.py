"""Windows from several documents at once, in batches of like length. A GPU is idle on less."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from queue import SimpleQueue

import numpy as np

from humaninv_core.windows import Floats, Integers

# Padded ids and their lengths in, the network's outputs back. Raises MemoryError if too many.
RunBatch = Callable[[Integers, Integers], Floats]
_Waiting = tuple[Integers, Future[Floats]]


class Batcher:
    """An encoder for many threads. Whichever has the device runs all the windows that wait."""

    def __init__(self, run: RunBatch, size: int = 64) -> None:
        self._run, self._size = run, size
        self._waiting: SimpleQueue[_Waiting] = SimpleQueue()
        self._device = threading.Lock()

    def __call__(self, windows: Sequence[Integers]) -> list[Floats]:
        own: list[_Waiting] = [(ids, Future()) for ids in windows]
        for window in own:
            self._waiting.put(window)
        with self._device:
            waiting = [self._waiting.get() for _ in range(self._waiting.qsize())]
            waiting.sort(key=lambda window: len(window[0]))
            while waiting:
                del waiting[: self._settle(waiting[: self._size])]
        return [future.result() for _, future in own]

    def _settle(self, batch: list[_Waiting]) -> int:
        """How many windows now have their answer: none, if the batch has to be halved."""
        lengths = np.array([len(ids) for ids, _ in batch])
        padded = np.stack([np.pad(ids, (0, lengths.max() - len(ids))) for ids, _ in batch])
        try:
            outputs = self._run(padded, lengths)
        except Exception as error:
            if isinstance(error, MemoryError) and len(batch) > 1:
                self._size = len(batch) // 2
                return 0
            for _, future in batch:
                future.set_exception(error)
        else:
            for (ids, future), output in zip(batch, outputs, strict=True):
                future.set_result(output[: len(ids)])
        return len(batch)
