"""The games that buckler plays."""

from buckler.engine.game import Game
from buckler.engine.schema import BaseRules
from buckler.games.iconoclast import ICONOCLAST
from buckler.games.tft import TFT

__all__ = ["GAMES", "Game", "game_of"]

GAMES = {game.name: game for game in (TFT, ICONOCLAST)}


def game_of(rules: BaseRules) -> Game:
    return GAMES[rules.game]
