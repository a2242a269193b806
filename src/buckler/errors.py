"""The errors that buckler raises on purpose. Any other exception is a bug."""

from collections.abc import Iterable
from typing import NamedTuple


class BucklerError(Exception):
    """The base of every error that names its cause for the user."""


class UnreadableError(BucklerError, ValueError):
    """Text that cannot be understood."""


class IllegalError(BucklerError, ValueError):
    """Something understood that the rules do not allow here."""


class AmbiguousError(BucklerError, ValueError):
    """Text that could mean more than one thing."""


class TooLargeError(BucklerError):
    """Work or input past one of the limits."""


class Problem(NamedTuple):
    """One fault in a file: where it is, and its cause. `path` is `field` for programs."""

    file: str
    field: str
    cause: str
    line: int | None = None
    path: tuple[str | int, ...] = ()

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.line else self.file
        return ": ".join(part for part in (place, self.field, self.cause) if part)


class FileError(BucklerError):
    """Everything that is wrong with a file, at once."""

    _SHOWN = 40
    _KEPT = 200

    def __init__(self, problems: Iterable[Problem]) -> None:
        found = tuple(dict.fromkeys(problems))
        self.problems, self._found = found[: self._KEPT], len(found)
        super().__init__(self.problems)

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[: self._SHOWN]]
        if self._found > self._SHOWN:
            lines.append(f"and {self._found - self._SHOWN} more")
        return "\n".join(lines)


class WrongKindError(FileError):
    """A file of another kind than was asked for. `mistake` is the cause without its advice."""

    def __init__(self, problems: Iterable[Problem], kind: str = "", mistake: str = "") -> None:
        super().__init__(problems)
        self.kind, self.mistake = kind, mistake
