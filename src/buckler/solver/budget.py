"""Keeping a graph that is built in Python within the limits while it grows."""

from collections.abc import Callable

from buckler import limits
from buckler.errors import TooLargeError

Progress = Callable[[float], None]

_REPORT_SECONDS = 0.05


def too_large() -> TooLargeError:
    return TooLargeError("this fight is too large to solve exactly")


class Budget:
    """Counts the work, so that a fight is refused alike on any machine, and tells `progress`.

    The share done is of the `expected` seconds, and creeps on if they were too few.
    """

    def __init__(self, seconds: float, progress: Progress | None = None) -> None:
        self._most, self.expected, self._progress = seconds, seconds, progress
        self._seconds = self._reported = 0.0
        self.bytes = 0

    def spend(self, seconds: float, size: int = 0) -> None:
        """Count work of so many seconds, which keeps so many bytes."""
        self._seconds += seconds
        self.bytes += size
        if self._seconds > self._most or self.bytes > limits.EXACT_BYTES:
            raise too_large()
        if self._progress and self._seconds > self._reported + _REPORT_SECONDS:
            self._reported = self._seconds
            self._progress(self._seconds / max(self.expected, 1.1 * self._seconds))
