"""A candidate in a child process, which answers one JSON line with another."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

from .component import Component
from .invariants import Invariant, Violation
from .search import Hang
from .wire import as_line, request

LONGEST_REPLY = 2**26
STARTUP_SECONDS = 60  # for a Python module's imports


class Child:
    """Callable like a Python candidate. It is started again after a crash; `stop` ends it."""

    def __init__(
        self, component: Component, argv: Sequence[str], timeout: float, *, greets: bool
    ) -> None:
        self.component, self.argv, self.timeout, self.greets = component, argv, timeout, greets
        self.reply: dict[str, Any] = {}  # the last one
        self.seconds = 0.0  # that it took
        self.timed_itself = False
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (`stop` closes it)
        pipe = subprocess.PIPE
        # In a session of its own, so that whatever it starts can be ended with it.
        self._process = subprocess.Popen(
            self.argv, stdin=pipe, stdout=pipe, stderr=self._errors, start_new_session=True
        )
        if self.greets:
            self._exchange(b"", max(self.timeout, STARTUP_SECONDS))

    def __call__(self, *arguments: Any) -> dict[str, Any]:
        if self._process is None:
            self.start()
        line = as_line(request(self.component, dict(zip(self.component.inputs, arguments))))
        start = time.perf_counter()
        self.reply = reply = self._exchange(line, self.timeout)
        Invariant.ANSWERS.require("error" not in reply, "an answer", reply.get("error"))
        self.timed_itself = isinstance(reply.get("seconds"), (int, float))
        self.seconds = reply["seconds"] if self.timed_itself else time.perf_counter() - start
        return reply

    def stop(self) -> str:
        """End the process and all that it started. Returns its last words on standard error."""
        process, self._process = self._process, None
        if process is None:
            return ""
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)
        with suppress(OSError), process:  # Closes the pipes and waits.
            pass
        with self._errors as errors:
            errors.seek(max(0, errors.seek(0, os.SEEK_END) - 1000))
            return errors.read().decode(errors="replace").strip()

    def _exchange(self, line: bytes, timeout: float) -> dict[str, Any]:
        process = self._process
        assert process is not None

        def talk() -> bytes:
            assert process.stdin and process.stdout
            with suppress(OSError):
                process.stdin.write(line)
                process.stdin.flush()
            return process.stdout.readline(LONGEST_REPLY)

        # Writing can block as well as reading, so both happen in a thread.
        thread = ThreadPoolExecutor(1)
        talking = thread.submit(talk)
        thread.shutdown(wait=False)
        in_time = bool(wait([talking], timeout).done)
        if not in_time and process.poll() is None:
            silence = f"none within {timeout:g} s; is each reply ended by a newline and flushed?"
            raise Hang(Invariant.ANSWERS, "an answer", f"{silence}\n{self.stop()}".strip())
        if not (text := talking.result() if in_time else b""):
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
            words, status = self.stop(), process.returncode
            how = (
                f"signal {-status} ({signal.strsignal(-status)})"
                if status < 0
                else f"status {status}"
            )
            ending = f"the candidate ended with {how}\n{words}".strip()
            raise (Violation if in_time else Hang)(
                Invariant.ANSWERS, "an answer to each line", ending
            )
        with suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(text), dict):
                return reply
        self.stop()  # Its next line might be the rest of this one.
        raise Violation(Invariant.WELL_FORMED, "one JSON object on one line", text[:200])
