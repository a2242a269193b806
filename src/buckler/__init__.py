"""buckler: exact odds and a referee's table for role-playing combat with active defense.

The names in `__all__` are the public surface. Each is imported when first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from buckler.analysis.fight.analyze import analyze
    from buckler.analysis.fight.attacks import fight_odds, odds, odds_table
    from buckler.analysis.fight.compare import compare
    from buckler.analysis.fight.outlook import Outlook, outlook
    from buckler.analysis.fight.results import Analysis, Comparison
    from buckler.analysis.jobs.cluster import ClusterError, cluster
    from buckler.analysis.jobs.running import WorkersLostError
    from buckler.analysis.studies.advise import Advice, advise
    from buckler.analysis.studies.sweep import Sweep, sweep
    from buckler.analysis.studies.tournament import Tournament, tournament
    from buckler.engine.chances import ExchangeOdds, FightOdds, OddsTable, ReactionOdds
    from buckler.engine.schema import Fight
    from buckler.errors import (
        AmbiguousError,
        BucklerError,
        FileError,
        IllegalError,
        TooLargeError,
        UnreadableError,
    )
    from buckler.files.fight import load_fight, parse_fight, revise
    from buckler.files.json_schema import fight_schema, rules_schema
    from buckler.files.roster import load_roster, parse_roster
    from buckler.files.rules import load_rules, parse_rules, rules_names
    from buckler.files.starters import fight_starter, rules_starter
    from buckler.files.writing import fight_text, rules_text
    from buckler.reports.card import anydice_program, rules_card
    from buckler.reports.log import log_text
    from buckler.table import (
        Encounter,
        ForbiddenError,
        NotFoundError,
        StaleError,
        StorageError,
        Store,
    )

_HOMES = {
    "analysis.studies.advise": "Advice advise",
    "analysis.fight.analyze": "analyze",
    "analysis.jobs.cluster": "ClusterError cluster",
    "analysis.fight.compare": "compare",
    "analysis.jobs.running": "WorkersLostError",
    "analysis.fight.attacks": "fight_odds odds odds_table",
    "analysis.fight.outlook": "Outlook outlook",
    "analysis.fight.results": "Analysis Comparison",
    "analysis.studies.sweep": "Sweep sweep",
    "analysis.studies.tournament": "Tournament tournament",
    "errors": "AmbiguousError BucklerError FileError IllegalError TooLargeError UnreadableError",
    "files.fight": "load_fight parse_fight revise",
    "files.json_schema": "fight_schema rules_schema",
    "files.roster": "load_roster parse_roster",
    "files.rules": "load_rules parse_rules rules_names",
    "files.starters": "fight_starter rules_starter",
    "files.writing": "fight_text rules_text",
    "engine.chances": "ExchangeOdds FightOdds OddsTable ReactionOdds",
    "engine.schema": "Fight",
    "reports.card": "anydice_program rules_card",
    "reports.log": "log_text",
    "table": "Encounter ForbiddenError NotFoundError StaleError StorageError Store",
}

__all__ = [
    "Advice",
    "AmbiguousError",
    "Analysis",
    "BucklerError",
    "ClusterError",
    "Comparison",
    "Encounter",
    "ExchangeOdds",
    "Fight",
    "FightOdds",
    "FileError",
    "ForbiddenError",
    "IllegalError",
    "NotFoundError",
    "OddsTable",
    "Outlook",
    "ReactionOdds",
    "StaleError",
    "StorageError",
    "Store",
    "Sweep",
    "TooLargeError",
    "Tournament",
    "UnreadableError",
    "WorkersLostError",
    "advise",
    "analyze",
    "anydice_program",
    "cluster",
    "compare",
    "fight_odds",
    "fight_schema",
    "fight_starter",
    "fight_text",
    "load_fight",
    "load_roster",
    "load_rules",
    "log_text",
    "odds",
    "odds_table",
    "outlook",
    "parse_fight",
    "parse_roster",
    "parse_rules",
    "revise",
    "rules_card",
    "rules_names",
    "rules_schema",
    "rules_starter",
    "rules_text",
    "sweep",
    "tournament",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"buckler.{home}"), name)
        raise AttributeError(f"module 'buckler' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
