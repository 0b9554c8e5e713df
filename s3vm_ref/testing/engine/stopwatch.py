"""Processor time, which does not grow while a busy machine makes a program wait."""

import os
import time
from contextlib import suppress

import psutil

TICK = 0.01  # seconds. The system counts another process's time in steps of about this.


class Stopwatch:
    """The time since it was made: in this process, or in another, with all that either started."""

    def __init__(self, pid: int | None = None) -> None:
        self._pid = pid
        self._used_before = self._used()
        self._began = time.perf_counter()

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self._began

    @property
    def processor_seconds(self) -> float:
        elapsed, used = self.elapsed, self._used() - self._used_before
        if self._pid is None:
            return used
        # The truth is within a tick of `used`. In that range, take what is nearest to `elapsed`.
        return max(0.0, used - TICK, min(elapsed, used + TICK))

    def _used(self) -> float:
        if self._pid is None:
            ended = os.times()
            return time.process_time() + ended.children_user + ended.children_system
        used = 0.0
        with suppress(psutil.Error):  # A process may end while we look.
            process = psutil.Process(self._pid)
            for one in (process, *process.children(recursive=True)):
                times = one.cpu_times()
                used += times.user + times.system + times.children_user + times.children_system
        return used
