"""Talk to another program, which may crash or hang: send it a request, and wait for its reply."""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from threading import Thread
from typing import IO, TypeVar

T = TypeVar("T")

STARTING_SECONDS = 120.0  # to start Python and import NumPy, on however busy a machine
TAIL_BYTES = 4000  # of its standard error, enough for a traceback


class NoReply(Exception):
    """The program ended, or was too slow and has been stopped."""

    def __init__(self, timed_out: bool, status: int | None, errors: str) -> None:
        self.timed_out = timed_out
        self.status = status  # its exit status, or None if it was still running
        self.errors = errors  # the end of its standard error


class Process:
    """A running program. If it is `quiet`, its standard error is kept in place of being shown."""

    def __init__(self, argv: Sequence[str] | str, quiet: bool = True, cwd: str | None = None):
        self._process = subprocess.Popen(
            argv,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if quiet else None,
            cwd=cwd,
            start_new_session=True,  # so that `stop` can end all that it starts in turn
        )
        self.pid, self._errors = self._process.pid, b""
        self._listener = _in_background(self._keep_errors)

    def ask(self, request: bytes, read: Callable[[IO[bytes]], T], seconds: float) -> T:
        """The reply, which `read` takes from the program's output. Or raises NoReply."""
        process, replies = self._process, list[T]()

        def talk() -> None:
            assert process.stdin and process.stdout
            # Either pipe raises a ValueError once `stop` has closed it.
            with suppress(OSError, ValueError):
                process.stdin.write(request)
                process.stdin.flush()
            with suppress(EOFError, pickle.UnpicklingError, ValueError):
                replies.append(read(process.stdout))

        # Writing can block as well as reading, and only a thread has a time limit on every system.
        talking = _in_background(talk)
        talking.join(seconds)
        timed_out = talking.is_alive()
        if not timed_out:
            if replies:
                return replies[0]
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)  # It has closed its output, so it is probably about to exit.
        status = process.poll()
        raise NoReply(timed_out, status, self.stop())

    def stop(self) -> str:
        """End the program and all that it started. Returns the end of its standard error."""
        process = self._process
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                command = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
                subprocess.run(command, capture_output=True)
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        # A detached grandchild may keep a pipe open, so wait neither for its end nor to close it.
        self._listener.join(timeout=1)
        _in_background(self._close_pipes)
        return self._errors.decode(errors="replace").strip()

    def _keep_errors(self) -> None:
        pipe = self._process.stderr
        with suppress(OSError, ValueError):  # `stop` has closed the pipe.
            while pipe and (more := os.read(pipe.fileno(), 2**16)):
                self._errors = (self._errors + more)[-TAIL_BYTES:]

    def _close_pipes(self) -> None:
        for pipe in (self._process.stdin, self._process.stdout, self._process.stderr):
            with suppress(OSError):  # Closing tries to send what the program never read.
                if pipe:
                    pipe.close()


def _in_background(work: Callable[[], None]) -> Thread:
    thread = Thread(target=work, daemon=True)
    thread.start()
    return thread
