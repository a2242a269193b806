"""A job that worker processes can import."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from buckler.errors import IllegalError


@dataclass(frozen=True)
class Squares:
    """Each result is an item's square and the process that found it."""

    size: int
    seconds: float = 0.0
    refused: int | None = None
    endless: int | None = None
    fatal: int | None = None
    mark: Path | None = None

    def __len__(self):
        return self.size

    def do(self, items, threads, progress):
        time.sleep(self.seconds * len(items))
        if self.refused in items:
            raise IllegalError("not this one")
        if self.endless in items:
            self.mark.write_text(str(os.getpid()), encoding="utf-8")
            time.sleep(600)
        if self.fatal in items and not (self.mark and self.mark.exists()):
            if self.mark:
                self.mark.touch()
            os._exit(1)
        return [[item**2, os.getpid()] for item in items]
