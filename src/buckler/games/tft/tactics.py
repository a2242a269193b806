"""What a TFT fighter does when left to himself."""

from itertools import islice

from buckler.engine import targeting
from buckler.engine.play import Decision
from buckler.games.tft.actions import ACTIONS, Stage, allowed, has_turn
from buckler.games.tft.body import Arms, Body
from buckler.games.tft.exchange import TAKE
from buckler.games.tft.state import State


def actions(arms: Arms, body: Body, stage: Stage, best: bool = True) -> list[str]:
    """The habitual action, and after it the others that `best` weighs. It waits only if it must."""
    names = list(islice(allowed(arms, body, stage), None if best else 1)) if has_turn(body) else []
    return names[:-1] or names


def defenses(choices: tuple[str, ...]) -> list[str]:
    """The defender's choices, the habitual one first."""
    return [TAKE, *(choice for choice in choices if choice != TAKE)]


def habit(state: State, decision: Decision) -> tuple[str, ...]:
    return plays(state, decision)[0]


def plays(state: State, decision: Decision) -> list[tuple[str, ...]]:
    if decision.purpose == "defend":
        return [(choice,) for choice in defenses(decision.options)]
    it = state.combatant(decision.fighter)
    return [
        targeting.aim(state, decision.fighter) if ACTIONS[action].attacks else (action,)
        for action in actions(it.arms, it.body, it.stage)
    ]
