"""One fighter's rows of the tables: his numbers in each of his conditions."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, get_args

import numpy as np

from buckler.dice import Dice
from buckler.engine.play import total
from buckler.fast.tft.conditions import Conditions, Setting, Turn, conditions_of, padded
from buckler.fast.tft.records import CHOSEN, NOBODY
from buckler.games.tft import defenses, tactics
from buckler.games.tft.body import Body, arms_of
from buckler.games.tft.combatant import WEAK_AT, Combatant, Threat, threat_of
from buckler.games.tft.exchange import procedure
from buckler.games.tft.schema import Fighter, Kind, Rules
from buckler.jit import Array

KINDS: tuple[Kind, ...] = get_args(Kind)
_NO_TURN = -(1 << 30)
_HABIT = tactics.defenses(())
_NO_ATTACK = (NOBODY, 0, 0, 0, 0, 0)


@dataclass(frozen=True)
class Entrant:
    """Fighters who are equal as this, whatever their names, share their rows.

    He meets `threats`, and wounds his attackers only if the rules have `counters`.
    """

    numbers: tuple[object, ...]
    setting: Setting
    starts: tuple[Body, ...]
    threats: tuple[Threat, ...]
    counters: bool
    rules: Rules = field(compare=False)
    sheet: Fighter = field(compare=False)


class Rows(NamedTuple):
    """In these, `queue` is his initiative, and conditions and `dice` have his own numbers."""

    conditions: Conditions
    plays: Array
    guards: Array
    dice: list[Dice]
    initiatives: set[int]


def guard_choices(it: Combatant, threat: Threat) -> list[str]:
    return tactics.defenses(defenses.choices(it, threat))


@lru_cache(maxsize=4096)
def rows_of(entrant: Entrant) -> Rows:
    rules, sheet, setting = entrant.rules, entrant.sheet, entrant.setting
    arms, known_defenses = arms_of(rules, sheet), procedure(rules).defenses
    conditions, dice = conditions_of(arms, setting, entrant.starts), dict[Dice, int]()
    bearings = [(it, it._replace(health=WEAK_AT)) for it in conditions.bearings]

    def play(turn: Turn | None, low: int) -> tuple[int, ...]:
        if turn is None:
            return _NO_TURN, *_NO_ATTACK
        stage, bearing, attacks = turn
        it = Combatant(rules, sheet, bearings[bearing][low], stage)
        if not attacks:
            return it.initiative(), *_NO_ATTACK
        held = it.held
        return (
            it.initiative(),
            CHOSEN,
            entrant.threats.index(threat_of(held)),
            KINDS.index(held.kind),
            dice.setdefault(it.damage_dice(), len(dice)),
            total(it.skill()),
            total(it.stops(Threat())) if entrant.counters else 0,
        )

    def guards(body: Body, threat: Threat) -> list[tuple[int, ...]]:
        it = Combatant(rules, sheet, body)
        listed: list[tuple[int, ...]] = []
        names = guard_choices(it, threat) if setting.best else _HABIT
        for name in names:
            declare = defenses.DECLARING[name]
            if (after := declare(arms, body)) is not it.body:
                it = Combatant(rules, sheet, after)
            defense = defenses.defense_of(it, threat)
            listed.append(
                (
                    len(names),
                    setting.changes.index((declare, defenses.USING[defense])),
                    known_defenses.index(defense),
                    dice.setdefault(it.damage_dice(), len(dice)) if entrant.counters else 0,
                    total(it.defense_dx(threat)),
                    it.exposure(threat)[1],
                    total(it.stops(threat)),
                )
            )
        return listed

    numbers = [play(turn, low) for turn in conditions.turns for low in (0, 1)]
    own = conditions.plays
    plays = np.concatenate([own[..., :2], np.array(numbers, np.int32)[own[..., 2]]], axis=-1)
    listed = [guards(it, threat) for both in bearings for it in both for threat in entrant.threats]
    met = padded(listed, len(entrant.threats))[conditions.bearing_of]
    met[..., 1] = conditions.changed[np.arange(len(met))[:, None, None], met[..., 1]]
    return Rows(conditions, plays, met, list(dice), {it[0] for it in numbers})
