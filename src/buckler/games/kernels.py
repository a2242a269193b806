"""The interface through which analysis reaches a game's compiled order of play."""

from collections.abc import Sequence
from typing import Any, Protocol

from buckler.games.schema import Fight
from buckler.jit.sampling import Sampler
from buckler.ladder.graph import Graph


class Kernels(Protocol):
    """A game's `kernels` module. Each state that it is given is at rest and not at the End."""

    def first_state(self, fight: Fight, /) -> Any:
        """The state before anything has happened."""

    def graph(self, states: Sequence[Any], seconds: float, /) -> Graph | None:
        """The fight from each of these states of it, for the exact solver.

        Raises TooLargeError if solving would take more than about `seconds`. Gives None for a
        fight that can only be solved by enumerating the state machine.
        """

    def sampler(self, state: Any, /) -> Sampler:
        """What samples the fight from this state, with the default tactics in place of `best`."""
