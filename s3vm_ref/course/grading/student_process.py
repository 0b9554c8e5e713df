"""Call a student's functions in another process, which is ended if it takes too long."""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Thread
from typing import IO, Any

from ...base.processes import end_process, start_process
from ..exercises.definition import Exercise
from .handins import HandIn
from .worker import Reply, serve

SECONDS = 10.0  # for one call, where the textbook's answers need a fraction of a second
STARTING_SECONDS = 120.0  # to start Python and import NumPy, on however busy a machine
# The worker gets our sys.path as its arguments, so that it finds this same package.
WORKER = f"import sys; sys.path[:] = sys.argv[1:]; from {serve.__module__} import serve; serve()"


class StudentProcess:
    def __init__(self, exercise: Exercise, hand_in: HandIn, seconds: float = SECONDS) -> None:
        self.exercise, self.hand_in, self.seconds = exercise, hand_in, seconds
        self._requests: IO[bytes] | None = None
        self._cleanup = ExitStack()

    @property
    def running(self) -> bool:
        return self._requests is not None

    def start(self) -> Reply:
        """Run the hand-in's top level, which defines its functions."""
        process = start_process(
            [sys.executable, "-B", "-c", WORKER, *map(os.path.abspath, sys.path)],  # -B: no .pyc
            stderr=subprocess.DEVNULL,
            cwd=self._cleanup.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)),
        )
        self._cleanup.callback(_end, process)
        # A pipe cannot be read with a time limit on every system, but a queue can.
        self._requests, self._replies = process.stdin, SimpleQueue[Reply | None]()
        Thread(target=_pass_on, args=(process.stdout, self._replies), daemon=True).start()
        if self._ask(self.exercise.name, STARTING_SECONDS).error:
            raise OSError("could not start a Python process to run the hand-in")
        return self._ask(self.hand_in, self.seconds)

    def call(self, function: str, arguments: Sequence[Any], borrowed: Sequence[str] = ()) -> Reply:
        """The textbook's functions take the place of those that `borrowed` names."""
        if not self.running and (loaded := self.start()).error:
            return loaded
        return self._ask((function, arguments, borrowed), self.seconds)

    def stop(self) -> None:
        self._cleanup.close()
        self._requests = None

    def _ask(self, request: object, seconds: float) -> Reply:
        assert self._requests is not None
        with suppress(OSError):  # If the worker has ended, the queue says so.
            pickle.dump(request, self._requests)
            self._requests.flush()
        try:
            if reply := self._replies.get(timeout=seconds):
                return reply
            error = "its process crashed, or exited"
        except Empty:
            error = f"it was stopped after {seconds:g} s. Look for a loop that never ends"
        self.stop()
        return Reply(error=error)


def _pass_on(pipe: IO[bytes], replies: "SimpleQueue[Reply | None]") -> None:
    """None follows the last reply."""
    with pipe, suppress(EOFError, pickle.UnpicklingError):
        while True:
            replies.put(pickle.load(pipe))
    replies.put(None)


def _end(process: "subprocess.Popen[bytes]") -> None:
    end_process(process)
    assert process.stdin is not None
    with suppress(OSError):  # Closing tries to send what the worker never read.
        process.stdin.close()
