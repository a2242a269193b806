"""Means over the fights that end, for a ladder on which some never do."""

from buckler.jit import Array, kernel
from buckler.solver.compiled.arrange import Ladder, after
from buckler.solver.model import NOBODY, bands_of, is_end


@kernel
def count_ended(
    ladder: Ladder, choices: Array, visits: Array, ends: Array, counts: Array, sums: Array
) -> float:
    """Add every edge's `counts` to `sums`, by how often it is taken in a fight that then ends.

    Returns the same sum for new rounds. `visits` and `ends` are by rung and slot.
    """
    new_rounds = 0.0
    for second in range(ladder.top[1] + 1):
        for first in range(ladder.top[0] + 1):
            band = bands_of(first, second, ladder.weak)
            for node in ladder.nodes:
                if node.band != band or is_end(node):
                    continue
                here = visits[second, first, node.slot]
                new_rounds += here * ends[second, first, node.slot] * node.new_round
                choice = 0 if node.chooser == NOBODY else choices[second, first, node.slot]
                move = ladder.moves[node.first_move + choice]
                for index in range(move.first_edge, move.end_edge if here else 0):
                    edge = ladder.edges[index]
                    flow = here * edge.chance * ends[after(ladder, move, edge, first, second)]
                    for count in range(len(sums)):
                        sums[count] += flow * counts[index, count]
    return new_rounds
