"""The registry of games. A game is a package whose modules meet the interfaces named here."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from buckler.games.kernels import Kernels
    from buckler.games.odds import Odds
    from buckler.games.play import Machine, Tactics
    from buckler.games.schema import BaseRules, Schema


@dataclass(frozen=True)
class Game:
    """One game. Each part is imported when first used, so that only analysis loads numba."""

    name: str
    title: str

    @property
    def rules_folder(self) -> Path:
        return Path(__file__).parent / self.name / "rules"

    def part(self, name: str) -> Any:
        return import_module(f"{__name__}.{self.name}.{name}")

    @property
    def schema(self) -> "Schema":
        return cast("Schema", self.part("schema"))

    @property
    def machine(self) -> "Machine":
        return cast("Machine", self.part("machine"))

    @property
    def tactics(self) -> "Tactics":
        return cast("Tactics", self.part("tactics"))

    @property
    def odds(self) -> "Odds":
        return cast("Odds", self.part("odds"))

    @property
    def kernels(self) -> "Kernels":
        return cast("Kernels", self.part("kernels"))


GAMES = {
    game.name: game for game in (Game("tft", "The Fantasy Trip"), Game("iconoclast", "Iconoclast"))
}


def game_of(rules: "BaseRules") -> Game:
    return GAMES[rules.game]
