"""Start another program so that it can be ended with all that it has started in turn."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress


def start_process(
    argv: Sequence[str] | str, stderr: int | None, cwd: str | None = None
) -> "subprocess.Popen[bytes]":
    """With pipes to its standard input and from its standard output."""
    pipe = subprocess.PIPE
    return subprocess.Popen(
        argv, stdin=pipe, stdout=pipe, stderr=stderr, cwd=cwd, start_new_session=True
    )


def end_process(process: "subprocess.Popen[bytes]") -> None:
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
