"""A clock that stands still while code is compiled, so that it times only the work itself."""

import threading
import time


class Clock:
    """Pauses may overlap, and come from any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pauses = 0
        self._paused_at = self._skipped = 0.0

    def seconds(self) -> float:
        with self._lock:
            return (self._paused_at if self._pauses else time.monotonic()) - self._skipped

    def pause(self) -> None:
        with self._lock:
            if not self._pauses:
                self._paused_at = time.monotonic()
            self._pauses += 1

    def resume(self) -> None:
        with self._lock:
            if self._pauses == 1:
                self._skipped += time.monotonic() - self._paused_at
            self._pauses = max(self._pauses - 1, 0)


WORK_CLOCK = Clock()
