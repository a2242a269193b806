"""Exact odds of one Iconoclast attack or reaction."""

from collections import Counter, defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from math import prod

from buckler.engine.chances import Pairing, Question, Reaction, ReactionOdds
from buckler.engine.play import total
from buckler.engine.schema import Fight
from buckler.errors import IllegalError
from buckler.games.iconoclast import blows
from buckler.games.iconoclast.blows import ABSORB, DODGE, NEVER_WEARS, REACTIONS
from buckler.games.iconoclast.reaction import (
    Defender,
    Result,
    capacity,
    defender_of,
    meet,
    unhurt,
)
from buckler.games.iconoclast.schema import Fighter, Rules, Weapon
from buckler.games.iconoclast.state import (
    Blow,
    State,
    Strike,
    attack_goal,
    first_state,
    send,
)


def answer(rules: Rules, question: Question) -> ReactionOdds:
    question.only(rules.name, ("damage", "defense"), ())
    assert question.damage is not None and question.defense is not None
    if question.damage < 1:
        raise IllegalError("--damage must be at least 1")
    anyone = Fighter(name="-", side="-", pa=1, combat=0, trauma=1, weapon=Weapon(multiplier=1))
    stats, wear, _ = defender_of(first_state(Fight(rules, (anyone,))), 0)
    stats = stats._replace(defense=(question.defense,) * len(REACTIONS))
    defender = Defender(stats, wear, (Blow(0, 1, question.damage),))
    reactions = {REACTIONS[each]: reaction_odds(defender, each) for each in defender.reactions()}
    return ReactionOdds(rules.name, question, reactions)


def reaction_odds(defender: Defender, reaction: int) -> Reaction:
    """`success` is the chance that at least one of the reaction's rolls succeeds."""
    rolls = defender.rolls(reaction)
    damage: defaultdict[int, Fraction] = defaultdict(Fraction)
    for result, ways in sorted(result_ways(defender, reaction).items()):
        damage[result.damage] += Fraction(ways, 100 ** len(rolls))
    failure = prod(1 - Fraction(blows.success_ways(it.damage, it.target), 100) for it in rolls)
    return Reaction(1 - Fraction(failure), dict(damage), defender.stats.cost[reaction])


def result_ways(
    defender: Defender, reaction: int, grows: Callable[[int], object] = int
) -> dict[Result, int]:
    """Every Result of a reaction with its ways, out of 100 to the power of its rolls.

    `grows` is told of the results as they are found, and may raise if they are too many.
    """
    results = {unhurt(defender, reaction): 1}
    for threat in defender.threats(reaction):
        earlier, results = results, defaultdict(int)
        for so_far, ways_so_far in earlier.items():
            known, left = len(results), capacity(defender.stats, so_far.wear, reaction)
            for amount, ways in _averted_ways(reaction, threat.damage, threat.target, left):
                results[meet(defender, reaction, threat, amount, so_far, None)] += (
                    ways_so_far * ways
                )
            grows(len(results) - known)
    return results


@lru_cache(maxsize=8192)
def _averted_ways(reaction: int, damage: int, target: int, left: int) -> list[tuple[int, int]]:
    """What one defense roll can keep off, with its ways out of 100; or out of 1 with no roll."""
    if reaction == ABSORB or not damage:
        return [(0, 1)]
    amounts = (blows.averted(reaction, roll, damage, target, left) for roll in range(1, 101))
    return list(Counter(amounts).items())


@lru_cache(maxsize=256)
def blow_ways(target: int, multiplier: int, max_damage: int) -> Counter[int]:
    """The blows that an attack can send, 0 for a miss, with their ways out of 100."""
    rolls = range(1, 101)
    return Counter(blows.blow_damage(roll, target, multiplier, max_damage) for roll in rolls)


def pairing(fight: Fight[Rules, Fighter], attacker: int, defender: int) -> Pairing:
    return attack_odds(first_state(fight), Strike(attacker, defender))


def attack_odds(state: State, strike: Strike) -> Pairing:
    """The odds of an attack, as if its blow landed alone on a foe who is free to react."""
    weapon, target = state.held(strike.attacker), total(attack_goal(state, strike))
    sent = blow_ways(target, weapon.multiplier, weapon.max_damage or NEVER_WEARS).copy()
    miss = Fraction(sent.pop(0, 0), 100)
    defender = defender_of(state, strike.defender)._replace(blows=(send(state, strike, 1),))
    reactions = {}
    for reaction in defender.reactions():
        success, damage = Fraction(), defaultdict(Fraction, {0: miss} if miss else {})
        for amount, ways in sent.items():
            odds = reaction_odds(defender._replace(blows=(send(state, strike, amount),)), reaction)
            success += odds.success * Fraction(ways, sent.total())
            for taken, chance in odds.damage.items():
                damage[taken] += chance * Fraction(ways, 100)
        beats = defender.stats.cost[reaction]
        reactions[REACTIONS[reaction]] = Reaction(success, dict(sorted(damage.items())), beats)
    dodge = defender.rolls(DODGE)
    return Pairing(
        state.name(strike.attacker),
        state.name(strike.defender),
        weapon.name,
        target,
        dodge[0].target if dodge else None,
        {name: chance for name, chance in (("miss", miss), ("hit", 1 - miss)) if chance},
        reactions["absorb"].damage,
        reactions,
    )
