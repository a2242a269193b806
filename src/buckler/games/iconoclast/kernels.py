"""Setting up Iconoclast's kernels for a fight."""

from collections.abc import Sequence

from buckler.games.iconoclast.graph import duel_graph
from buckler.games.iconoclast.sample import sample
from buckler.games.iconoclast.state import State, first_state
from buckler.games.iconoclast.tables import brawl, own_copy
from buckler.jit.sampling import Sampler
from buckler.ladder.graph import Graph

__all__ = ["first_state", "graph", "sampler"]


def graph(states: Sequence[State], seconds: float) -> Graph | None:
    return duel_graph(states, seconds) if len(states[0].bodies) == 2 else None


def sampler(state: State) -> Sampler:
    shared = brawl(state)
    return lambda run: sample(own_copy(shared, state.fight.sides), run)
