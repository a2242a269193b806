"""Exact odds of one TFT attack."""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache

from buckler.dice import Dice
from buckler.engine.odds import ExchangeOdds, Pairing, Question
from buckler.engine.play import total
from buckler.engine.schema import Fight
from buckler.errors import IllegalError
from buckler.games.tft.exchange import MULTIPLIERS, damage_through, outcome_odds, procedure
from buckler.games.tft.schema import Fighter, Kind, Outcome, Rules, require_playable
from buckler.games.tft.stance import HANDS, after_action, arms, weapon_name
from buckler.games.tft.state import (
    Attack,
    State,
    attack_goal,
    can_block,
    damage_dice,
    defended,
    defense_goal,
    first_state,
    stops,
)


def answer(rules: Rules, question: Question) -> ExchangeOdds:
    question.only(rules.name, ("attack",), ("defense", "ranged", "defend"))
    assert question.attack is not None
    defense, notes = question.defense, []
    if rules.dice == "1d100" and defense is None:
        raise IllegalError(f"under {rules.name} both must roll, so give --defense")
    if rules.defense != "stock" and question.defend:
        raise IllegalError(f"under {rules.name} blocking takes the place of Defend")
    if rules.defense == "stock" and defense is not None:
        defense = None
        notes.append(f"Under {rules.name} nobody blocks, so the defense DX plays no part.")
    kind: Kind = "ranged" if question.ranged else "sword"
    outcomes = outcome_odds(procedure(rules), question.attack, defense, kind, question.defend)
    return ExchangeOdds(rules.name, question, dict(outcomes), tuple(notes))


def pairing(fight: Fight[Rules, Fighter], attacker: int, defender: int) -> Pairing:
    require_playable(fight.rules)
    # An ordinary round, with no charge, once those with empty hands have drawn.
    state = first_state(fight)._replace(round=fight.approach + 2)
    for who in (attacker, defender):
        body = state.bodies[who]
        if body.stance.hand == HANDS and body.stance.backup == "stowed":
            drawn = after_action(arms(fight.rules, fight.fighters[who]), body.stance, "draw")
            state = state.with_body(who, body._replace(stance=drawn))
    return attack_odds(state, Attack(attacker, defender))


def attack_odds(state: State, attack: Attack) -> Pairing:
    """The odds of an attack for which no dice have been thrown yet."""
    dx = total(attack_goal(state, attack))
    defense = total(defense_goal(state, attack)) if can_block(state, attack) else None
    kind = state.held(attack.attacker).kind
    outcomes = outcome_odds(
        procedure(state.fight.rules), dx, defense, kind, defended(state, attack)
    )
    sheet = state.fight.fighters[attack.attacker]
    return Pairing(
        sheet.name,
        state.name(attack.defender),
        weapon_name(sheet, state.bodies[attack.attacker].stance.hand),
        dx,
        defense,
        dict(outcomes),
        dict(_damage_spread(outcomes, damage_dice(state, attack), total(stops(state, attack)))),
    )


@lru_cache(maxsize=1024)
def _damage_spread(
    outcomes: tuple[tuple[Outcome, Fraction], ...], dice: Dice, stopped: int
) -> list[tuple[int, Fraction]]:
    spread: defaultdict[int, Fraction] = defaultdict(Fraction)
    for outcome, chance in outcomes:
        for rolled, ways in dice.totals():
            damage = damage_through(rolled + dice.add, MULTIPLIERS.get(outcome, 0), stopped)
            spread[damage] += chance * Fraction(ways, dice.ways)
    return sorted(spread.items())
