"""What a form for a game's fighters needs besides their schema."""

from collections.abc import Mapping
from typing import Any, Protocol

from buckler.engine.schema import Document


class Form(Protocol):
    """A game's `form` module."""

    @property
    def MAIN(self) -> tuple[str, ...]:
        """The fields that most fighters state, in order. One inside a table is `weapon.name`."""

    @property
    def GEAR(self) -> Mapping[str, str]:
        """For each field that names gear, the rules' table that lists it."""

    @property
    def NEWCOMER(self) -> Document:
        """An average fighter to start from."""

    def gear_note(self, rules: Any, gear: Any, /) -> str:
        """A few words on one piece of gear from those tables."""
