"""What a long job has finished, kept on disk so that it can resume.

Each process appends to a file of its own, so none needs a lock. Each line carries a checksum, so
a torn one is only work to do again. A disk that refuses costs the resuming, never the job.
"""

import hashlib
import json
import secrets
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from glob import glob
from pathlib import Path
from typing import Any

from buckler.home import home

_KEPT_SECONDS = 30 * 24 * 3600
_PACKAGE = Path(__file__).parents[2]


@cache
def code_version() -> str:
    """A digest of the package's code, the same on every system."""
    digest = hashlib.sha256()
    for path in sorted(_PACKAGE.rglob("*.py"), key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


class Checkpoint:
    """The finished items of the job that `identity` describes, under one seed."""

    def __init__(self, identity: object, seed: int = 0, *, any_seed: bool = False) -> None:
        """With `any_seed`, an unfinished run's seed takes the place of `seed`."""
        described = json.dumps([code_version(), identity], default=repr)
        self._key = hashlib.sha256(described.encode()).hexdigest()[:32]
        self._folder = home() / "checkpoints"
        if any_seed:
            earlier = (path.name.split(".")[1] for path in self._files(f"{self._key}.*.*.part"))
            seed = int(next(filter(str.isdecimal, earlier), seed))
        self.seed = seed
        self._own = self._folder / f"{self._key}.{seed}.{secrets.token_hex(8)}.part"

    def read(self) -> Iterator[tuple[int, list[Any]]]:
        """Each saved run of results, with the number of its first item. They may overlap."""
        for path in self._files(f"{self._key}.{self.seed}.*.part"):
            with suppress(OSError), path.open("rb") as lines:
                for line in lines:
                    check, _, record = line.strip().partition(b" ")
                    if check == _checksum(record) and record:
                        start, results = json.loads(record)
                        yield start, results

    def add(self, start: int, results: list[Any]) -> None:
        record = json.dumps([start, results]).encode()
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            with self._own.open("ab") as stream:
                # The line break goes first, to part this record from one that a full disk tore.
                stream.write(b"\n" + _checksum(record) + b" " + record)

    def remove(self) -> None:
        """Forget this job, and any other that has been left for a month."""
        for path in self._files("*.part"):
            with suppress(OSError):
                ours = path.name.startswith(f"{self._key}.{self.seed}.")
                if ours or path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    path.unlink()

    def _files(self, pattern: str) -> list[Path]:
        return [self._folder / name for name in sorted(glob(pattern, root_dir=self._folder))]


def _checksum(record: bytes) -> bytes:
    return b"%08x" % zlib.crc32(record)
