"""What can go wrong with an encounter, besides a wrong answer. None of these changes it."""

from buckler.errors import BucklerError


class NotFoundError(BucklerError, LookupError):
    """No encounter has this id."""


class StaleError(BucklerError):
    """The encounter has changed since the revision that a change was meant for."""

    def __init__(self, message: str = "the encounter has moved on, so nothing was done") -> None:
        super().__init__(message)


class ForbiddenError(BucklerError):
    """A player tried what only the referee or another player may do."""


class StorageError(BucklerError):
    """The saved encounters cannot be read or written: say, the disk is full or read-only."""
