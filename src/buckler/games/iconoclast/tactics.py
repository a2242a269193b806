"""What an Iconoclast fighter does when left to himself."""

from buckler.engine import targeting
from buckler.engine.play import ATTACK, Decision
from buckler.games.iconoclast import auto
from buckler.games.iconoclast.blows import REACTIONS
from buckler.games.iconoclast.reaction import defender_of, first_sender, fixed_reaction
from buckler.games.iconoclast.state import State
from buckler.games.iconoclast.stats import AUTO, stats_of


def habit(state: State, decision: Decision) -> tuple[str, ...]:
    if decision.purpose == "action":
        return plays(state, decision)[0]
    defender = defender_of(state, decision.fighter)
    if defender.stats.tactics != AUTO:
        return (REACTIONS[fixed_reaction(defender)],)
    foe = first_sender(defender)
    traumas = (state.bodies[who].health * state.up(who) for who in (decision.fighter, foe))
    foe_stats = stats_of(state, foe, state.bodies[foe].wear)
    return (REACTIONS[auto.choose(defender, foe_stats, state.beat, *traumas)],)


def plays(state: State, decision: Decision) -> list[tuple[str, ...]]:
    if decision.purpose == "reaction":
        return [(option,) for option in decision.options]
    attacks = decision.options[0].startswith(ATTACK)
    return [targeting.aim(state, decision.fighter) if attacks else ("wait",)]
