"""The exact solver's graph for an Iconoclast duel.

Between two reaction beats nobody chooses, so attacks are only counted there. Their dice are thrown
when the blows land, or earlier if a fighter who plays `best` would have seen them.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from buckler import limits
from buckler.fast import periods
from buckler.fast.iconoclast.volleys import Corner, Incoming, Outcome
from buckler.games.iconoclast import blows, tactics
from buckler.games.iconoclast.blows import REACTIONS
from buckler.games.iconoclast.state import State, Wear
from buckler.jit import Array
from buckler.solver.budget import Budget, Progress, too_large
from buckler.solver.model import (
    EDGE_BYTES,
    FIRST_SIDE,
    SCRIPT,
    Branch,
    Choice,
    Graph,
    Move,
    Node,
    Root,
    bands_of,
    explore,
)

_EDGES_BUILT_A_SECOND = 60_000
_EDGES_SOLVED_A_SECOND = 250_000_000
_TRAUMA_A_DESCENT = 100
_OVERHEAD = 1.5
"""The nodes and volleys that are kept with the edges take half as much again."""
_WATCHFUL = ("auto", "best")
"""The tactics that look at more than the blows."""

Corners = tuple[Corner, Corner]
_DOWN = Corner(False, Wear(0, 0, 0, 0))


class Moment(NamedTuple):
    """In `beat`, those in `turns` have yet to go. With None, the beat has not begun.

    `round` counts from the first for as long as modifiers have yet to end. A hub's is the old one.
    """

    round: int
    beat: int
    corners: Corners
    turns: tuple[int, ...] | None = None
    hub: bool = False


def duel_graph(states: Sequence[State], seconds: float, progress: Progress | None) -> Graph:
    budget = Budget(2 * seconds, progress)
    duel = _Duel(states, budget)
    rungs = prod(duel.top) * (1 + min(duel.top) / _TRAUMA_A_DESCENT)
    edge_seconds = 1 / _EDGES_BUILT_A_SECOND + rungs / _EDGES_SOLVED_A_SECOND
    edges = duel.expected_edges()
    if edges * edge_seconds > seconds or edges * _OVERHEAD * EDGE_BYTES > limits.EXACT_BYTES:
        raise too_large()
    budget.expected = edges * edge_seconds
    roots = [duel.root(state) for state in states]
    graph, keys = explore(roots, duel.expand, budget, edge_seconds)
    healths = [
        tuple(max(0, state.bodies[who].health) * state.up(who) for who in duel.axes)
        for state in states
    ]
    return graph._replace(
        roots=[
            Root(root.node, (first, second))
            for root, (first, second) in zip(graph.roots, healths, strict=True)
        ],
        script=lambda node: duel.script(keys[node]),
        describe=lambda node: duel.describe(keys[node]),
    )


def _with(corners: Corners, who: int, corner: Corner) -> Corners:
    return (corners[0], corner) if who else (corner, corners[1])


class _Duel:
    def __init__(self, states: Sequence[State], budget: Budget) -> None:
        self.state = state = min(states, key=lambda each: each.round)
        self.sheets = state.fight.fighters
        self.top = [max(1, *(each.bodies[who].health for each in states)) for who in (0, 1)]
        # The one who reacts last takes the ladder's second health: fewer moments follow him.
        self.axes = (0, 1) if self.sheets[0].pa >= self.sheets[1].pa else (1, 0)
        self.has_beat = [[state.has_beat(who, beat) for beat in range(7)] for who in (0, 1)]
        self.periods: list[int] = periods.period_by_round(state).tolist()
        firsts = [state.round, *(last + 1 for last in periods.last_rounds(state))]
        self.states = [periods.in_round(state, round) for round in firsts]
        self._incoming = [[Incoming(it, who, budget) for who in (0, 1)] for it in self.states]
        self.advance = cache(self._advance)

    def incoming(self, moment: Moment, who: int) -> Incoming:
        return self._incoming[self.periods[moment.round]][who]

    def root(self, state: State) -> Moment:
        round = min(state.round - self.state.round, len(self.periods) - 1)
        first, second = (
            Corner(True, body.wear, body.lockout, state.landing(who)) if state.up(who) else _DOWN
            for who, body in enumerate(state.bodies)
        )
        if blows.is_reaction_beat(state.beat):
            return Moment(round, state.beat, (first, second))
        turns = tuple(who for who in (0, 1) if not state.bodies[who].acted)
        return Moment(round, state.beat, (first, second), turns)

    def expected_edges(self) -> float:
        return sum(
            self.periods.count(period) * self._expected_in_a_round(incoming)
            for period, incoming in enumerate(self._incoming)
        )

    def _expected_in_a_round(self, incoming: list[Incoming]) -> float:
        wears = [each.expected_wears() for each in incoming]
        volleys = [each.expected_volleys() for each in incoming]
        edges = 8 * prod(volleys) * any(sheet.tactics == "best" for sheet in self.sheets)
        reactions = 0.0
        for sheet, own_wears, own_volleys in zip(self.sheets, wears, volleys, strict=True):
            edges += 20 * own_volleys if sheet.tactics in _WATCHFUL else 60
            reactions += own_wears * own_volleys
        # Working out one volley's outcomes takes as long as several edges.
        return prod(wears) * edges + 10 * reactions

    def expand(self, moment: Moment) -> Node:
        round, beat, corners, turns, hub = moment
        band = bands_of(corners[self.axes[0]].up, corners[self.axes[1]].up, 0)
        if not beat:
            return Node(band=band, down=sum(1 << who for who in (0, 1) if not corners[who].up))
        if hub and round < len(self.periods) - 1:
            return Node([Move(self._next_round(moment))], band, hub)
        if hub or not turns or not blows.is_reaction_beat(beat):
            return Node([Move(self._onward(moment))], band, hub)
        who = turns[0]
        corner, plan = corners[who], self.sheets[who].tactics
        if plan not in _WATCHFUL or corner.lockout:
            outcomes = self.incoming(moment, who).blind_outcomes(
                corner._replace(lockout=bool(corner.lockout))
            )
            return Node([self._move(moment, outcomes)], band)
        for seen in (who, 1 - who) if plan == "best" else (who,):
            if corners[seen].attacks:
                return Node([Move(self._throw_dice(moment, seen))], band)
        moves = [
            self._move(moment, self.incoming(moment, who).outcomes(corner, reaction))
            for reaction in self.incoming(moment, who).plight(corner).reactions()
        ]
        if len(moves) == 1:
            return Node(moves, band)
        side = self.state.fight.sides.index(self.sheets[who].side)
        return Node(moves, band, chooser=FIRST_SIDE + side if plan == "best" else SCRIPT)

    def script(self, moment: Moment) -> Array:
        """The rule of thumb's reaction at each pair of Traumas."""
        assert moment.turns
        who, state = (
            moment.turns[0],
            self.states[self.periods[moment.round]]._replace(beat=moment.beat),
        )
        for each, corner in enumerate(moment.corners):
            state = state.with_body(each, state.bodies[each]._replace(wear=corner.wear))
        weighing = tactics.weigh(state, who, self.incoming(moment, who).plight(moment.corners[who]))
        own, foes = np.ogrid[: self.top[who] + 1, : self.top[1 - who] + 1]
        rescues = np.zeros((len(weighing.prospects), *own.shape), int)
        for trauma in range(1, min(weighing.harm, self.top[who]) + 1):
            rescues[:, trauma, 0] = weighing.rescues(trauma)
        by_trauma = weighing.choice(own, foes, list(rescues))
        return by_trauma.T if self.axes.index(who) else by_trauma

    def describe(self, moment: Moment) -> Choice:
        assert moment.turns
        who = moment.turns[0]
        danger = self.incoming(moment, who).plight(moment.corners[who])
        situation = {"beat": moment.beat, "damage": sum(blow.damage for blow in danger.blows)}
        options = tuple(REACTIONS[reaction] for reaction in danger.reactions())
        return Choice(who, self.axes.index(who), situation, options)

    def _next_round(self, moment: Moment) -> list[Branch]:
        """The start of a round in which modifiers may end: earlier attacks are rolled with them."""
        ends = self.periods[moment.round] != self.periods[moment.round + 1]
        rolled = [
            [
                (it._replace(blows=volley, attacks=()), chance)
                for volley, chance in self.incoming(moment, who).volleys(it).items()
            ]
            if ends
            else [(it, 1.0)]
            for who, it in enumerate(moment.corners)
        ]
        rolls = ends * sum(len(it.attacks) for it in moment.corners)
        return [
            Branch(
                0, one * other, self.advance(moment.round + 1, 1, (first, second), (0, 1)), rolls
            )
            for (first, one), (second, other) in product(*rolled)
        ]

    def _onward(self, moment: Moment) -> list[Branch]:
        """The way on from a moment at which nobody reacts: a root, or the start of a round."""
        round, beat, corners, turns, _ = moment
        if turns is None and blows.is_reaction_beat(beat):
            turns = self._reactors(beat, corners)
            if len(turns) > 1 and self._order_is_by_lot():
                return [
                    Branch(0, 0.5, Moment(round, beat, corners, order))
                    for order in (turns, turns[::-1])
                ]
            if turns:
                return [Branch(0, 1.0, Moment(round, beat, corners, turns))]
        arrival = self.advance(round, beat, corners, (0, 1) if turns is None else turns)
        return [Branch(0, 1.0, arrival)]

    def _order_is_by_lot(self) -> bool:
        """Whether a tie needs a lot: only if one's choice can depend on how the other's went."""
        tie = self.sheets[0].pa == self.sheets[1].pa
        return tie and any(sheet.tactics in _WATCHFUL for sheet in self.sheets)

    def _reactors(self, beat: int, corners: Corners) -> tuple[int, ...]:
        return tuple(
            who
            for who in self.axes
            if (corners[who].blows or corners[who].attacks) and self.has_beat[who][beat]
        )

    def _advance(self, round: int, beat: int, corners: Corners, actors: tuple[int, ...]) -> Moment:
        """Finish `beat`, and go on to the next reaction, the next round, or the end."""
        while True:
            both_up = corners[0].up and corners[1].up
            for who in (0, 1):
                own, foe = corners[who], corners[1 - who]
                if blows.is_reaction_beat(beat):
                    attacks = own.riposte
                else:
                    attacks = who in actors and self.has_beat[who][beat] and not own.lockout
                if attacks and both_up:
                    corners = _with(
                        corners, 1 - who, foe._replace(attacks=(*foe.attacks, own.wear.weapon > 0))
                    )
            if not both_up and not any(corner.blows or corner.attacks for corner in corners):
                first, second = (_DOWN._replace(up=corner.up) for corner in corners)
                return Moment(0, 0, (first, second))
            first, second = (
                it._replace(lockout=max(0, it.lockout - 1), riposte=False) for it in corners
            )
            beat, corners, actors = blows.next_beat(beat), (first, second), (0, 1)
            if beat == 1:
                return Moment(round, beat, corners, hub=True)
            if blows.is_reaction_beat(beat) and (turns := self._reactors(beat, corners)):
                by_lot = len(turns) > 1 and self._order_is_by_lot()
                return Moment(round, beat, corners, None if by_lot else turns)

    def _after_turn(self, moment: Moment, corner: Corner) -> Moment:
        """Where play goes once the first in turn has reacted and is left as `corner`."""
        assert moment.turns
        corners, later = _with(moment.corners, moment.turns[0], corner), moment.turns[1:]
        if later:
            return Moment(moment.round, moment.beat, corners, later)
        return self.advance(moment.round, moment.beat, corners, ())

    def _move(self, moment: Moment, outcomes: list[Outcome]) -> Move:
        assert moment.turns
        who = moment.turns[0]
        before, branches = moment.corners[who], []
        arrivals: dict[tuple[Wear, bool, int], Moment] = {}
        for (damage, wear, clean), beats, chance, rolls in outcomes:
            if (wear, clean, beats) not in arrivals:
                lockout = max(before.lockout, blows.lockout_after(beats) if beats else 0)
                arrivals[wear, clean, beats] = self._after_turn(
                    moment, Corner(True, wear, lockout, riposte=clean)
                )
            to = arrivals[wear, clean, beats]
            breaks = before.wear.weapon > 0 and wear.weapon == 0
            branches.append(Branch(damage, chance, to, rolls, 0, breaks))
        return Move(branches, self.axes.index(who), self._after_turn(moment, _DOWN))

    def _throw_dice(self, moment: Moment, who: int) -> list[Branch]:
        """Roll the attacks that are on their way to one fighter."""
        assert moment.turns
        corner, branches = moment.corners[who], []
        for volley, chance in self.incoming(moment, who).volleys(corner).items():
            corners = _with(moment.corners, who, corner._replace(blows=volley, attacks=()))
            turns = tuple(each for each in moment.turns if each != who or volley)
            to = (
                Moment(moment.round, moment.beat, corners, turns)
                if turns
                else self.advance(moment.round, moment.beat, corners, ())
            )
            branches.append(Branch(0, chance, to, len(corner.attacks)))
        return branches
