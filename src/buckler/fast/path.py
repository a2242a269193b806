"""The interface through which analysis reaches a game's compiled order of play."""

from collections.abc import Sequence
from typing import Any, Protocol

from buckler.jit.sampling import Sampler
from buckler.solver.budget import Progress
from buckler.solver.model import Graph


class FastPath(Protocol):
    """The states that it is given are of one fight, and not its End."""

    def can_solve(self, state: Any, /) -> bool:
        """Whether `graph` can start from this moment."""

    def can_sample(self, state: Any, /) -> bool:
        """Whether `samplers` can. No moment may be more than an exchange from one that they can."""

    def graph(
        self, states: Sequence[Any], seconds: float, progress: Progress | None, /
    ) -> Graph | None:
        """The fight from each of these states of it, for the exact solver.

        Raises TooLargeError if solving would take more than about `seconds`. Gives None for a
        fight that can only be solved by enumerating the state machine.
        """

    def samplers(self, states: Sequence[Any], /) -> list[Sampler]:
        """What samples the fight from each state, with the default tactics in place of `best`."""
