"""Call a student's functions in another process, which is ended if it takes too long."""

import os
import pickle
import sys
from collections.abc import Sequence
from tempfile import TemporaryDirectory
from typing import Any

from ...base.processes import STARTING_SECONDS, NoReply, Process
from ..exercises.definition import Exercise
from .handins import HandIn
from .worker import Reply, serve

SECONDS = 10.0  # for one call, where the textbook's answers need a fraction of a second
# The worker gets our sys.path as its arguments, so that it finds this same package.
WORKER = f"import sys; sys.path[:] = sys.argv[1:]; from {serve.__module__} import serve; serve()"


class StudentProcess:
    """It runs `worker.serve`. After a crash or a call that took too long, it is started again."""

    def __init__(self, exercise: Exercise, hand_in: HandIn, seconds: float) -> None:
        self.exercise, self.hand_in, self.seconds = exercise, hand_in, seconds
        self._process: Process | None = None

    @property
    def running(self) -> bool:
        return self._process is not None

    def start(self) -> Reply:
        """Run the hand-in's top level, which defines its functions."""
        argv = [sys.executable, "-B", "-c", WORKER, *map(os.path.abspath, sys.path)]  # -B: no .pyc
        self._folder = TemporaryDirectory(ignore_cleanup_errors=True)
        self._process = Process(argv, cwd=self._folder.name)
        if self._ask(self.exercise.name, STARTING_SECONDS).error:
            raise OSError("could not start a Python process to run the hand-in")
        return self._ask(self.hand_in, self.seconds)

    def call(self, function: str, arguments: Sequence[Any], borrowed: Sequence[str] = ()) -> Reply:
        """The textbook's functions take the place of those that `borrowed` names."""
        if not self.running and (loaded := self.start()).error:
            return loaded
        return self._ask((function, arguments, borrowed), self.seconds)

    def stop(self) -> None:
        if self._process:
            self._process.stop()
            self._folder.cleanup()
        self._process = None

    def _ask(self, request: object, seconds: float) -> Reply:
        assert self._process
        try:
            reply: Reply = self._process.ask(pickle.dumps(request), pickle.load, seconds)
        except NoReply as silence:
            self._process = None
            self._folder.cleanup()
            if not silence.timed_out:
                return Reply(error="its process crashed, or exited")
            advice = "Look for a loop that never ends"
            return Reply(error=f"it was stopped after {seconds:g} s. {advice}")
        return reply
