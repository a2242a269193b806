"""What an Iconoclast fighter does when left to himself."""

from buckler.games import targeting
from buckler.games.iconoclast.blows import REACTIONS
from buckler.games.iconoclast.reaction import plight
from buckler.games.iconoclast.state import State
from buckler.games.play import ATTACK, Decision


def habit(state: State, decision: Decision) -> tuple[str, ...]:
    if decision.purpose == "action":
        return plays(state, decision)[0]
    tactics = state.fight.fighters[decision.fighter].tactics
    wanted = tactics if tactics in REACTIONS else "dodge"
    hopeful = plight(state, decision.fighter).hopeful(REACTIONS.index(wanted))
    return (wanted if hopeful else "absorb",)


def plays(state: State, decision: Decision) -> list[tuple[str, ...]]:
    if decision.purpose == "reaction":
        return [(option,) for option in decision.options]
    attacks = decision.options[0].startswith(ATTACK)
    return [targeting.aim(state, decision.fighter) if attacks else ("wait",)]
