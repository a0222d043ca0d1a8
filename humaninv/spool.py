"""The embedded broker: Kombu's filesystem transport, made safe for several processes.

As shipped, a consumer can take a message's file before the producer has written to it, and it
moves the file through the system's temporary folder, which is neither private nor atomic.
"""

import os
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any
from uuid import uuid4

from kombu.transport import filesystem
from kombu.utils.json import dumps, loads


class Channel(filesystem.Channel):
    supports_fanout = False

    # Kombu's two base classes name the message differently, and pass it by position.
    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid4()}")
        draft.write_text(dumps(payload))
        draft.rename(f"{draft}.{queue}.msg")

    def _get(self, queue: str, timeout: float | None = None) -> dict[str, Any]:
        names = os.listdir(self.data_folder_in)  # noqa: PTH208 (polled often, so kept cheap)
        for name in sorted(name for name in names if name.endswith(f".{queue}.msg")):
            path = Path(self.data_folder_in, name)
            # Whoever unlinks the file has the message. A power cut can leave one half written.
            with suppress(FileNotFoundError, ValueError):
                message = path.read_bytes()
                path.unlink()
                return loads(message)
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
