"""A candidate in a child process, which answers each request with a JSON line."""

import json
import os
import pickle
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from threading import Thread
from typing import IO, Any

from ...base.processes import end_process, start_process
from .component import Component
from .invariants import Hang, Invariant, Violation
from .wire import as_line, heading, request

LONGEST_REPLY = 2**26
TAIL_BYTES = 1000  # of its standard error, which are shown if it crashes
STARTUP_SECONDS = 60  # for a Python module's imports


class Child:
    """Callable like a Python candidate. It is started again after a crash; `stop` ends it.

    One that is `served` runs serve.py, which greets us and reads pickles.
    """

    def __init__(
        self, component: Component, argv: Sequence[str] | str, timeout: float, *, served: bool
    ) -> None:
        self.component, self.argv, self.timeout, self.served = component, argv, timeout, served
        self.quiet = True  # Its standard error is kept, and shown only if it crashes.
        self.seconds = 0.0  # that the last reply took
        self.timed_itself = False
        self.overwritten: list[str] = []  # the inputs that it changed
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        self._process = start_process(self.argv, subprocess.PIPE if self.quiet else None)
        self._errors = bytearray()
        self._listener = Thread(
            target=_keep_tail, args=(self._process.stderr, self._errors), daemon=True
        )
        self._listener.start()
        if self.served:
            greeting = self._exchange(b"", max(self.timeout, STARTUP_SECONDS))
            Invariant.ANSWERS.require("error" not in greeting, "a function", greeting.get("error"))

    def __call__(self, *arguments: Any) -> dict[str, Any]:
        if self._process is None:
            self.start()
        case = dict(zip(self.component.inputs, arguments))
        if self.served:
            message = pickle.dumps(heading(self.component) | {"input": case})
        else:
            message = as_line(request(self.component, case))
        start = time.perf_counter()
        reply = self._exchange(message, self.timeout)
        Invariant.ANSWERS.require("error" not in reply, "an answer", reply.get("error"))
        if self.served and "violation" in reply:
            invariant, expected, actual = reply["violation"]
            raise Violation(Invariant[invariant], expected, actual)
        self.timed_itself = isinstance(reply.get("seconds"), (int, float))
        self.seconds = reply["seconds"] if self.timed_itself else time.perf_counter() - start
        self.overwritten = reply.pop("overwritten", []) if self.served else []
        return reply

    def stop(self) -> str:
        """End the process and its process group. Returns its last words on standard error."""
        process, self._process = self._process, None
        if process is None:
            return ""
        end_process(process)
        self._listener.join(timeout=1)  # A detached grandchild may keep the pipe open.

        def close_pipes() -> None:
            with suppress(OSError), process:
                pass

        # Closing waits for whoever is using a pipe, and a detached grandchild may keep one in use.
        Thread(target=close_pipes, daemon=True).start()
        return self._errors.decode(errors="replace").strip()

    def _exchange(self, message: bytes, timeout: float) -> dict[str, Any]:
        process, lines = self._process, list[bytes]()
        assert process is not None

        def talk() -> None:
            assert process.stdin and process.stdout
            with suppress(OSError, ValueError):
                process.stdin.write(message)
                process.stdin.flush()
            with suppress(ValueError):  # `stop` has closed the pipe.
                lines.append(process.stdout.readline(LONGEST_REPLY))

        # Writing can block as well as reading, so both happen in a thread that nothing waits for.
        talking = Thread(target=talk, daemon=True)
        talking.start()
        talking.join(timeout)
        in_time = not talking.is_alive()
        if not in_time and process.poll() is None:
            silence = f"none within {timeout:g} s; is each reply ended by a newline and flushed?"
            raise Hang(Invariant.ANSWERS, "an answer", f"{self.stop()}\n{silence}".strip())
        text = lines[0] if in_time else b""
        if not text:
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
            words, status = self.stop(), process.returncode
            how = (
                f"signal {-status} ({signal.strsignal(-status)})"
                if status < 0
                else f"status {status}"
            )
            last_words = "\n".join(words.splitlines()[-6:])
            ending = f"the candidate ended with {how}\n{last_words}".strip()
            failure = Violation if in_time else Hang
            raise failure(Invariant.ANSWERS, "an answer to each line", ending)
        with suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(text), dict):
                return reply
        self.stop()  # Its next line might be the rest of this one.
        raise Violation(Invariant.WELL_FORMED, "one JSON object on one line", text[:200])


def _keep_tail(pipe: IO[bytes] | None, tail: bytearray) -> None:
    with suppress(OSError, ValueError):  # `stop` has closed the pipe.
        while pipe and (more := os.read(pipe.fileno(), 2**16)):
            tail[:] = (tail + more)[-TAIL_BYTES:]
