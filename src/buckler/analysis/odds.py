"""Exact odds of single attacks and reactions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

from buckler import limits
from buckler.errors import IllegalError, TooLargeError
from buckler.files.rules import RulesLike, load_rules
from buckler.games import game_of
from buckler.games.odds import ExchangeOdds, FightOdds, OddsTable, Pairing, Question, ReactionOdds
from buckler.games.schema import Fight


def odds(
    rules: RulesLike,
    *,
    attack: int | None = None,
    defense: int | None = None,
    damage: int | None = None,
    ranged: bool = False,
    defend: bool = False,
    options: Mapping[str, Any] | None = None,
) -> ExchangeOdds | ReactionOdds:
    """The odds of one TFT exchange, or of the three reactions to one Iconoclast blow.

    For TFT, `attack` and `defense` are the final adjusted DX values; with no `defense` he
    cannot block, and `defend` is the base game's Defend. For Iconoclast, `defense` is the
    Target against a blow of `damage`.
    """
    loaded = load_rules(rules, options)
    for name, value in (("attack", attack), ("defense", defense), ("damage", damage)):
        if value is not None and abs(value) > limits.HEALTH:
            raise IllegalError(f"--{name} must be within {limits.HEALTH:,} of zero")
    answer = game_of(loaded).odds.answer(loaded, Question(attack, defense, damage, ranged, defend))
    return replace(answer, in_force=loaded)


def odds_table(
    rules: RulesLike,
    *,
    attack: int | Sequence[int] | None = None,
    defense: int | Sequence[int] | None = None,
    damage: int | Sequence[int] | None = None,
    ranged: bool = False,
    defend: bool = False,
    options: Mapping[str, Any] | None = None,
) -> OddsTable:
    """`odds` for every combination of the values given, such as `attack=range(8, 17)`."""
    loaded = load_rules(rules, options)
    axes: list[Sequence[int | None]] = [
        values if isinstance(values, Sequence) else [values] for values in (attack, damage, defense)
    ]
    size = prod(len(values[: limits.PAIRINGS + 1]) for values in axes)
    if not size:
        raise IllegalError("a table of odds needs at least one value of each number")
    if size > limits.PAIRINGS:
        raise TooLargeError(f"the table passes the limit of {limits.PAIRINGS:,} cells")
    results = (
        odds(loaded, attack=dx, damage=blow, defense=guard, ranged=ranged, defend=defend)
        for dx, blow, guard in product(*map(dict.fromkeys, axes))
    )
    return OddsTable(loaded.name, tuple(results))


def fight_odds(fight: Fight) -> FightOdds:
    """Every fighter's attack on every foe as the fight starts, with the spread of damage."""
    sheets, game = fight.fighters, game_of(fight.rules)
    pairs = [
        (attacker, defender)
        for attacker, one in enumerate(sheets)
        for defender, other in enumerate(sheets)
        if one.side != other.side
    ]
    if len(pairs) > limits.PAIRINGS:
        raise TooLargeError(
            f"{len(pairs):,} pairings pass the limit of {limits.PAIRINGS:,}; lower the counts"
        )
    # Fighters who differ only in name share their odds.
    builds = [sheet.model_dump_json(exclude={"name", "side"}) for sheet in sheets]
    known: dict[tuple[str, str], Pairing] = {}
    pairings = []
    for attacker, defender in pairs:
        key = (builds[attacker], builds[defender])
        if key not in known:
            known[key] = game.odds.pairing(fight, attacker, defender)
        names = sheets[attacker].name, sheets[defender].name
        pairings.append(replace(known[key], attacker=names[0], defender=names[1]))
    return FightOdds(fight.rules.name, tuple(pairings), fight)
