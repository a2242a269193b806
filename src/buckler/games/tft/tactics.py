"""What a TFT fighter does when left to himself."""

from buckler.engine import targeting
from buckler.engine.play import Decision
from buckler.games.tft.machine import actions
from buckler.games.tft.state import State


def habit(state: State, decision: Decision) -> tuple[str, ...]:
    return plays(state, decision)[0]


def plays(state: State, decision: Decision) -> list[tuple[str, ...]]:
    if decision.purpose == "defend":
        return [("take",), ("defend",)]
    return [
        targeting.aim(state, decision.fighter) if action == "attack" else (action,)
        for action in actions(state, decision.fighter) or ["wait"]
    ]
