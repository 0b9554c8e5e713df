"""A candidate in a child process, which answers each request with a JSON line."""

import json
import pickle
import signal
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any

from ...base.processes import STARTING_SECONDS, NoReply, Process
from .component import Component
from .invariants import Hang, Invariant, Violation
from .stopwatch import Stopwatch
from .wire import as_line, heading, request

LONGEST_REPLY = 2**26  # bytes, so that a line without an end cannot fill the memory


class Child:
    """Callable like a Python candidate. It is started again after a crash; `stop` ends it.

    One that is `served` runs serve.py, which greets us and reads pickles.
    """

    def __init__(
        self, component: Component, argv: Sequence[str] | str, timeout: float, *, served: bool
    ) -> None:
        self.component, self.argv, self.timeout, self.served = component, argv, timeout, served
        self.quiet = True  # Its standard error is kept, and shown only if it crashes.
        self.seconds = 0.0  # of processor time, for the last reply
        self.waited = 0.0  # the seconds on the clock for it
        self.timed_itself = False
        self.overwritten: list[str] = []  # the inputs that it changed
        self._process: Process | None = None

    def start(self) -> None:
        self._process = Process(self.argv, self.quiet)
        if self.served:
            greeting = self._exchange(b"", max(self.timeout, STARTING_SECONDS))
            Invariant.ANSWERS.require("error" not in greeting, "a function", greeting.get("error"))

    def __call__(self, *arguments: Any) -> dict[str, Any]:
        if self._process is None:
            self.start()
        case = dict(zip(self.component.inputs, arguments))
        if self.served:
            message = pickle.dumps(heading(self.component) | {"input": case})
        else:
            message = as_line(request(self.component, case))
        assert self._process
        watch = Stopwatch(self._process.pid)
        reply = self._exchange(message, self.timeout)
        if "error" in reply:
            raise Violation(Invariant.ANSWERS, "an answer", reply["error"], symptom="an error")
        if self.served and "violation" in reply:
            invariant, expected, actual, symptom = reply["violation"]
            raise Violation(Invariant[invariant], expected, actual, symptom=symptom)
        self.timed_itself = isinstance(reply.get("seconds"), (int, float))
        self.waited, self.seconds = watch.elapsed, watch.processor_seconds
        # Its own figure leaves out its parsing, so it can only be below the one that we measure.
        if self.timed_itself and 0 <= reply["seconds"] < self.seconds:
            self.seconds = reply["seconds"]
        self.overwritten = reply.pop("overwritten", []) if self.served else []
        return reply

    def stop(self) -> None:
        if self._process:
            self._process.stop()
        self._process = None

    def _exchange(self, message: bytes, timeout: float) -> dict[str, Any]:
        """The JSON object that answers a message. An empty message just waits for a line."""
        assert self._process
        try:
            line = self._process.ask(message, _read_line, timeout)
        except NoReply as silence:
            self._process = None
            raise _as_violation(silence, timeout) from None
        with suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(line), dict):
                return reply
        self.stop()  # Its next line might be the rest of this one.
        raise Violation(Invariant.WELL_FORMED, "one JSON object on one line", line[:200])


def _read_line(pipe: IO[bytes]) -> bytes:
    line = pipe.readline(LONGEST_REPLY)
    if not line:
        raise EOFError
    return line


def _as_violation(silence: NoReply, timeout: float) -> Violation:
    status = silence.status
    if status is None and silence.timed_out:
        what = f"none within {timeout:g} s; is each reply ended by a newline and flushed?"
    elif status is None:
        what = "the candidate closed its standard output"
    elif status < 0:
        what = f"the candidate ended with signal {-status} ({signal.strsignal(-status)})"
    else:
        what = f"the candidate ended with status {status}"
    actual = "\n".join([what, *silence.errors.splitlines()])
    failure = Hang if silence.timed_out else Violation
    return failure(Invariant.ANSWERS, "an answer to each line", actual, symptom=what.split(";")[0])
