"""Stops the server cleanly, whether it is interrupted once or twice, or its terminal is closed."""

import signal
import socket
import time
from types import FrameType

import uvicorn

_SECONDS_TO_STOP = 3


class Server(uvicorn.Server):
    _asked_at = 0.0

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        # Windows has no such signal, and under `nohup` it is ignored on purpose.
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
            signal.signal(signal.SIGHUP, lambda *_why: signal.raise_signal(signal.SIGTERM))
        super().run(sockets)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """A second request forces the stop, but not before the first has had its time."""
        if not self.should_exit:
            self._asked_at = time.monotonic()
        elif time.monotonic() < self._asked_at + _SECONDS_TO_STOP:
            return
        super().handle_exit(sig, frame)
