"""Shares a long run of work among the machine's cores."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import islice
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import msgspec

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

    Pipe = Connection[Any, Any]

T = TypeVar("T")
R = TypeVar("R")
W = TypeVar("W")

FEWEST_EACH = 200  # fewer items than this do not repay a process
_MOST_PROCESSES = 8
_AT_A_TIME = 50  # results, so that they are stored while the next are worked out


class Crew(Generic[W]):
    """Workers with a share of the items each, who keep what they learn from one job to the next.

    A worker may live in a copy of this process, so it must write nothing, and use no database.
    """

    def __init__(self, worker: Callable[[list[T]], W], items: list[T], stack: ExitStack) -> None:
        count = max(1, min(len(items) // FEWEST_EACH, _cores()))
        workers = [worker(items[first::count]) for first in range(count)]
        self._here = workers if count == 1 else []
        self._away = {} if self._here else {_start(each, stack): each for each in workers}
        self._done: list[Callable[[W], Iterable[Any]]] = []

    def do(self, job: Callable[[W], Iterable[R]], shape: type[R]) -> Iterator[R]:
        """The results of every worker, in no order. `job` must be fit to pickle."""
        for pipe in self._away:
            with suppress(OSError):
                pipe.send(job)
        for worker in self._here:
            yield from job(worker)
        if self._away:
            yield from self._collect(job, shape)
        self._done.append(job)

    def _collect(self, job: Callable[[W], Iterable[R]], shape: Any) -> Iterator[R]:
        from multiprocessing.connection import wait

        decode = msgspec.msgpack.Decoder(list[shape]).decode
        received: dict[Any, int] = dict.fromkeys(self._away, 0)
        while received:
            for pipe in list[Any](wait(received)):
                try:
                    results = decode(pipe.recv_bytes())
                except (EOFError, OSError):  # whatever ended the copy shows itself here
                    yield from islice(job(self._take_over(pipe)), received.pop(pipe), None)
                    continue
                yield from results
                received[pipe] += len(results)
                if not results:
                    del received[pipe]

    def _take_over(self, pipe: "Pipe") -> W:
        self._here.append(worker := self._away.pop(pipe))
        for job in self._done:
            deque(job(worker), maxlen=0)
        return worker


def _cores() -> int:
    """Forking is safe only on Linux, and only while there is one thread."""
    if sys.platform == "linux" and threading.active_count() == 1:
        return min(len(os.sched_getaffinity(0)), _MOST_PROCESSES)
    return 1


def _start(worker: object, stack: ExitStack) -> "Pipe":
    if sys.platform != "linux":
        raise NotImplementedError
    import multiprocessing

    def serve() -> None:
        ours.close()
        with suppress(BaseException):
            while True:
                results = iter(theirs.recv()(worker))
                while some := list(islice(results, _AT_A_TIME)):
                    theirs.send_bytes(msgspec.msgpack.encode(some))
                theirs.send_bytes(msgspec.msgpack.encode([]))

    ours, theirs = multiprocessing.Pipe()
    stack.enter_context(ours)
    with theirs, suppress(OSError):
        process = multiprocessing.get_context("fork").Process(target=serve)
        process.start()
        stack.callback(process.join)
        stack.callback(process.kill)
    return ours
