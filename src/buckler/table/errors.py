"""What can go wrong with an encounter, besides a wrong answer. None of these changes it."""

from typing import NamedTuple

from buckler.errors import AmbiguousError, BucklerError, IllegalError


class NotFoundError(BucklerError, LookupError):
    """No encounter has this id."""


class StaleError(BucklerError):
    """The encounter has changed since the revision that a change was meant for."""

    def __init__(self, message: str = "the encounter has moved on, so nothing was done") -> None:
        super().__init__(message)


class ForbiddenError(BucklerError):
    """A player tried what only the referee or another player may do."""


class Reading(NamedTuple):
    """One thing that typed dice could mean, and an answer that means only that."""

    label: str
    answer: str


class ReadingsError(AmbiguousError):
    """Dice that a person typed can be read in two ways. Programs get the last."""

    def __init__(self, message: str, readings: tuple[Reading, ...] = ()) -> None:
        super().__init__(message)
        self.readings = readings


class CopyError(IllegalError):
    """The encounter to import is here already, under this id and title."""

    def __init__(self, message: str, id: str = "", title: str = "") -> None:
        super().__init__(message)
        self.copy_of = {"id": id, "title": title}


class StorageError(BucklerError):
    """The saved encounters cannot be read or written: say, the disk is full or read-only."""
