"""Exact odds of one Iconoclast attack or reaction."""

from collections import Counter, defaultdict
from fractions import Fraction
from math import prod

from buckler.engine.chances import Pairing, Question, Reaction, ReactionOdds
from buckler.engine.play import total
from buckler.engine.schema import Fight
from buckler.errors import IllegalError
from buckler.games.iconoclast import blows
from buckler.games.iconoclast.blows import REACTIONS
from buckler.games.iconoclast.reaction import Plight, plight
from buckler.games.iconoclast.schema import Fighter, Rules, Weapon
from buckler.games.iconoclast.state import (
    Blow,
    State,
    Strike,
    attack_goal,
    cost,
    first_state,
    fresh_body,
    send,
    weapon_damage,
)


def answer(rules: Rules, question: Question) -> ReactionOdds:
    question.only(rules.name, ("damage", "defense"), ())
    assert question.damage is not None and question.defense is not None
    if question.damage < 1:
        raise IllegalError("--damage must be at least 1")
    anyone = Fighter(name="-", side="-", pa=1, combat=0, trauma=1, weapon=Weapon(multiplier=1))
    wear, blow = fresh_body(rules, anyone).wear, Blow(0, 1, question.damage)
    danger = Plight(anyone, wear, (blow,), [("Target", question.defense)], False, False)
    reactions = {REACTIONS[each]: reaction_odds(danger, each) for each in danger.reactions()}
    return ReactionOdds(rules.name, question, reactions)


def reaction_odds(danger: Plight, reaction: int) -> Reaction:
    """`success` is the chance that at least one of the reaction's rolls succeeds."""
    spread = danger.spread(reaction)
    all_ways = spread.total()
    damage: defaultdict[int, Fraction] = defaultdict(Fraction)
    for result, ways in sorted(spread.items()):
        damage[result.damage] += Fraction(ways, all_ways)
    failure = prod(
        1 - Fraction(blows.success_ways(threat.damage, total(threat.terms)), 100)
        for threat in danger.threats(reaction)
    )
    return Reaction(1 - Fraction(failure), dict(damage), cost(danger.fighter, reaction))


def blow_ways(weapon: Weapon, target: int) -> Counter[int]:
    """The blows that an attack can send, 0 for a miss, with their ways out of 100."""
    return Counter(weapon_damage(weapon, roll, target) for roll in range(1, 101))


def pairing(fight: Fight[Rules, Fighter], attacker: int, defender: int) -> Pairing:
    return attack_odds(first_state(fight), Strike(attacker, defender))


def attack_odds(state: State, strike: Strike) -> Pairing:
    """The odds of an attack, as if its blow landed alone on a foe who is free to react."""
    weapon, target = state.held(strike.attacker), total(attack_goal(state, strike))
    sent = blow_ways(weapon, target)
    miss = Fraction(sent.pop(0, 0), 100)
    danger = plight(state, strike.defender)._replace(blows=(send(state, strike, 1),), locked=False)
    reactions = {}
    for reaction in danger.reactions():
        success, damage = Fraction(), defaultdict(Fraction, {0: miss} if miss else {})
        for amount, ways in sent.items():
            odds = reaction_odds(danger._replace(blows=(send(state, strike, amount),)), reaction)
            success += odds.success * Fraction(ways, sent.total())
            for taken, chance in odds.damage.items():
                damage[taken] += chance * Fraction(ways, 100)
        beats = cost(danger.fighter, reaction)
        reactions[REACTIONS[reaction]] = Reaction(success, dict(sorted(damage.items())), beats)
    dodge = danger.threats(blows.DODGE)
    return Pairing(
        state.name(strike.attacker),
        state.name(strike.defender),
        weapon.name,
        target,
        total(dodge[0].terms) if dodge else None,
        {name: chance for name, chance in (("miss", miss), ("hit", 1 - miss)) if chance},
        reactions["absorb"].damage,
        reactions,
    )
