"""What the control thread waits on: calls that end, file events, timers and signals."""

import signal
import socket
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from notesync.heartbeat.beat import Pending


class Wakeups:
    def __init__(self) -> None:
        # A socket, because a signal that lands on another thread interrupts no other kind of wait.
        self._waiter, self._waker = socket.socketpair()
        self._waker.setblocking(False)
        for end in (self._waiter, self._waker):
            weakref.finalize(self, end.close)
        self.is_signalled = False

    def wake(self) -> None:
        with suppress(OSError):  # it is full of wakes already, or the run is over
            self._waker.send(b".")

    def wait(self, seconds: float) -> bool:
        """Returns whether it was woken."""
        self._waiter.settimeout(max(seconds, 1e-6))
        try:
            return bool(self._waiter.recv(4096))
        except TimeoutError:
            return False

    def submit(self, work: Callable[[], Any]) -> Pending:
        """A thread for each call. A pool would hold the exit until a slow model had answered."""
        from concurrent.futures import Future

        future: Future[Any] = Future()

        def run() -> None:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)
            self.wake()

        threading.Thread(target=run, daemon=True).start()
        return future

    @contextmanager
    def catching_signals(self) -> Iterator[None]:
        """A signal ends the run between two passes, never in the middle of a write."""

        def stop(*_: object) -> None:
            self.is_signalled = True

        earlier = {
            number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)
        }
        earlier_waker = signal.set_wakeup_fd(self._waker.fileno(), warn_on_full_buffer=False)
        try:
            yield
        finally:
            signal.set_wakeup_fd(earlier_waker)
            for number, handler in earlier.items():
                signal.signal(number, handler)
