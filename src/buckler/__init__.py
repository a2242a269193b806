"""buckler: exact odds and a referee's table for role-playing combat with active defense.

The names in `__all__` are the public surface. Each is imported when first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from buckler.analysis.odds import fight_odds, odds
    from buckler.analysis.results import Analysis, Comparison
    from buckler.errors import (
        AmbiguousError,
        BucklerError,
        FileError,
        IllegalError,
        TooLargeError,
        UnreadableError,
    )
    from buckler.files.fight import load_fight, parse_fight, revise
    from buckler.files.rules import load_rules, parse_rules, rules_names
    from buckler.files.writing import fight_text, rules_text
    from buckler.games.odds import ExchangeOdds, FightOdds, ReactionOdds
    from buckler.games.schema import Fight

_HOMES = {
    "analysis.odds": "fight_odds odds",
    "analysis.results": "Analysis Comparison",
    "errors": "AmbiguousError BucklerError FileError IllegalError TooLargeError UnreadableError",
    "files.fight": "load_fight parse_fight revise",
    "files.rules": "load_rules parse_rules rules_names",
    "files.writing": "fight_text rules_text",
    "games.odds": "ExchangeOdds FightOdds ReactionOdds",
    "games.schema": "Fight",
}

__all__ = [
    "AmbiguousError",
    "Analysis",
    "BucklerError",
    "Comparison",
    "ExchangeOdds",
    "Fight",
    "FightOdds",
    "FileError",
    "IllegalError",
    "ReactionOdds",
    "TooLargeError",
    "UnreadableError",
    "fight_odds",
    "fight_text",
    "load_fight",
    "load_rules",
    "odds",
    "parse_fight",
    "parse_rules",
    "revise",
    "rules_names",
    "rules_text",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"buckler.{home}"), name)
        raise AttributeError(f"module 'buckler' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
