"""How a game's own module takes the place of plain answers, member by member."""

from typing import TYPE_CHECKING

from buckler.errors import IllegalError

if TYPE_CHECKING:
    from buckler.engine.game import Game


class Part:
    """A part of a game. A subclass gives the answers that do for any game.

    Each public member gives way to its namesake in `own`, the game's module for this part. A
    member that is only annotated has no plain answer.
    """

    def __init__(self, game: "Game", own: object) -> None:
        self._game = game
        for name in (*vars(type(self)), *type(self).__annotations__):
            if not name.startswith("_") and hasattr(own, name):
                setattr(self, name, getattr(own, name))

    def _lacks(self, what: str) -> IllegalError:
        return IllegalError(f"{self._game.title} has no {what}")
