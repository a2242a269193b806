"""The ids of fighters and modifiers. None is ever given twice, even if its first use is undone."""

import re
import secrets

_FIGHTER = re.compile(r"f:[0-9a-z]{1,20}")
NOBODY = "f:unknown"


def id_by_place(place: int) -> str:
    """The id of one who was there from the start of a first fight, or was saved in format 1."""
    return f"f:{place}"


def new_fighter_id() -> str:
    return f"f:n{secrets.token_hex(6)}"


def new_modifier_id() -> str:
    return f"m:n{secrets.token_hex(6)}"


def is_fighter_id(text: str) -> bool:
    return bool(_FIGHTER.fullmatch(text))
