"""The table: encounters that are run step by step, and saved at every step.

    with Store() as store:
        encounter = store.create(load_fight("duel"), auto=["Wulf"])
        encounter.answer("attack:Wulf")
        encounter.answer("2 2 3")
        encounter.document()["pending"]

`Store` keeps encounters and `Encounter` runs one. `buckler.table.schema` describes the
referee's state document, and what a player sees of it.
"""

from buckler.table.encounter import Encounter
from buckler.table.errors import ForbiddenError, NotFoundError, StaleError, StorageError
from buckler.table.playing.answers import Reply
from buckler.table.referee.overrules import Overrule
from buckler.table.saving.database import Summary
from buckler.table.steps import Line
from buckler.table.store import Store

__all__ = [
    "Encounter",
    "ForbiddenError",
    "Line",
    "NotFoundError",
    "Overrule",
    "Reply",
    "StaleError",
    "StorageError",
    "Store",
    "Summary",
]
