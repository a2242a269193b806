"""What a form for a game's fighters needs besides their schema."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from buckler.engine.part import Part
from buckler.engine.schema import Document


class Form(Part):
    GEAR: Mapping[str, str] = {}
    """For each field that names gear, the rules' table that lists it."""

    @cached_property
    def MAIN(self) -> tuple[str, ...]:
        """The fields that most fighters state, in order. One inside a table is `weapon.name`."""
        return self._game.schema.main_fields()

    @cached_property
    def NEWCOMER(self) -> Document:
        """An average fighter to start from."""
        return {}

    def gear_note(self, rules: Any, gear: Any, /) -> str:
        """A few words on one piece of gear from those tables."""
        return ""
