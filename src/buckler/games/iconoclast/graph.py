"""The exact solver's graph for an Iconoclast duel.

Between two reaction beats nobody chooses, so attacks are only counted there. Their dice are thrown
when the blows land, or earlier if a fighter who plays `best` would have seen them.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import comb, prod
from typing import NamedTuple

import numpy as np

from buckler.games.iconoclast import blows, tactics
from buckler.games.iconoclast.blows import ABSORB, NEVER_WEARS, REACTIONS
from buckler.games.iconoclast.odds import blow_ways
from buckler.games.iconoclast.reaction import Plight, Result, plight
from buckler.games.iconoclast.state import Blow, State, Strike, Wear, attack_goal, cost, send
from buckler.games.play import total
from buckler.jit import Array
from buckler.ladder.graph import (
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
    too_large,
)

_EDGES_BUILT_A_SECOND = 60_000
_EDGES_SOLVED_A_SECOND = 250_000_000
_WATCHFUL = ("auto", "best")
"""The tactics that look at more than the blows."""

Volley = tuple[Blow, ...]


class Corner(NamedTuple):
    """A duelist but for his Trauma. On its way to him: `blows`, then `attacks` not yet rolled,
    each True if it is made with the foe's weapon and False if with a fist."""

    up: bool
    wear: Wear
    lockout: int = 0
    blows: Volley = ()
    attacks: tuple[bool, ...] = ()
    riposte: bool = False


Corners = tuple[Corner, Corner]
_DOWN = Corner(False, Wear(0, 0, 0, 0))


class Moment(NamedTuple):
    """In `beat`, those in `turns` have yet to go. With None, the beat has not begun."""

    beat: int
    corners: Corners
    turns: tuple[int, ...] | None = None
    hub: bool = False


def duel_graph(states: Sequence[State], seconds: float) -> Graph:
    duel = _Duel(states)
    edge_seconds = 1 / _EDGES_BUILT_A_SECOND + prod(duel.top) / _EDGES_SOLVED_A_SECOND
    if duel.expected_edges() * edge_seconds > seconds:
        raise too_large()
    roots = [duel.root(state) for state in states]
    graph, keys = explore(roots, duel.expand, 2 * seconds / edge_seconds)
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
    def __init__(self, states: Sequence[State]) -> None:
        self.state = state = states[0]
        self.sheets = state.fight.fighters
        self.top = [max(1, *(each.bodies[who].health for each in states)) for who in (0, 1)]
        # The one who reacts last takes the ladder's second health: fewer moments follow him.
        self.axes = (0, 1) if self.sheets[0].pa >= self.sheets[1].pa else (1, 0)
        self.has_beat = [[state.has_beat(who, beat) for beat in range(7)] for who in (0, 1)]
        self.plights = [plight(state, who) for who in (0, 1)]
        # Blows that are met one by one, by gear that never wears, do the same in any order.
        self.any_order = [it.each and set(it.wear) <= {0, NEVER_WEARS} for it in self.plights]
        self.sent = cache(self._sent)
        self.volleys = cache(self._volleys)
        self.results = cache(self._results)
        self.blind_results = cache(self._blind_results)
        self.advance = cache(self._advance)

    def root(self, state: State) -> Moment:
        first, second = (
            Corner(True, body.wear, body.lockout, state.landing(who)) if state.up(who) else _DOWN
            for who, body in enumerate(state.bodies)
        )
        if blows.is_reaction_beat(state.beat):
            return Moment(state.beat, (first, second))
        turns = tuple(who for who in (0, 1) if not state.bodies[who].acted)
        return Moment(state.beat, (first, second), turns)

    def expected_edges(self) -> float:
        """A guess from how many states of wear, and different volleys, each fighter can meet."""
        wears, volleys = [], []
        for who, sheet in enumerate(self.sheets):
            wear = self.state.bodies[who].wear
            damages = [blow.damage for blow, _ in self.sent(1 - who, True) if blow] or [1]
            count = prod(
                1 + left
                for left in wear[:2]
                if left != NEVER_WEARS and sheet.tactics not in ("absorb", "dodge")
            )
            for layer, left in ((sheet.armor, wear.armor), (sheet.cover, wear.cover)):
                if layer and layer.dv and left != NEVER_WEARS:
                    step = np.gcd.reduce([min(damage, layer.dv) for damage in damages])
                    count *= 1 + left // (step if sheet.tactics in ("absorb", "dodge") else 1)
            beats = (6, 1, 2) if self.has_beat[who][3] else (6, 1, 2, 4)
            attacks = max(1, sum(self.has_beat[1 - who][beat] for beat in beats))
            merges = self._merges(who, wear)
            sequences = (
                comb(len(damages) + attacks, attacks)
                if self.any_order[who]
                else (1 + len(damages)) ** attacks
            )
            wears.append(count)
            volleys.append(len(damages) * attacks * 1.5 if merges else sequences)
        tactics = [sheet.tactics for sheet in self.sheets]
        edges = sum(
            60 * count if plan in _WATCHFUL else 200
            for plan, count in zip(tactics, volleys, strict=True)
        )
        edges += 25 * prod(volleys) * ("best" in tactics)
        # Each volley's results are worked out once for each state of its victim's wear.
        return float(
            prod(wears) * edges
            + sum(10 * wear * count for wear, count in zip(wears, volleys, strict=True))
        )

    def expand(self, moment: Moment) -> Node:
        beat, corners, turns, hub = moment
        band = bands_of(corners[self.axes[0]].up, corners[self.axes[1]].up, 0)
        if not beat:
            return Node(band=band, down=sum(1 << who for who in (0, 1) if not corners[who].up))
        if hub or not turns or not blows.is_reaction_beat(beat):
            return Node([Move(self._onward(moment))], band, hub)
        who = turns[0]
        corner, plan = corners[who], self.sheets[who].tactics
        if plan not in _WATCHFUL or corner.lockout:
            results = self.blind_results(who, corner._replace(lockout=bool(corner.lockout)))
            return Node([self._move(moment, results)], band)
        for seen in (who, 1 - who) if plan == "best" else (who,):
            if corners[seen].attacks:
                return Node([Move(self._throw_dice(moment, seen))], band)
        moves = [
            self._move(moment, self.results(who, corner.wear, corner.blows, reaction))
            for reaction in self._plight(who, corner).reactions()
        ]
        if len(moves) == 1:
            return Node(moves, band)
        side = self.state.fight.sides.index(self.sheets[who].side)
        return Node(moves, band, chooser=FIRST_SIDE + side if plan == "best" else SCRIPT)

    def script(self, moment: Moment) -> Array:
        """The rule of thumb's reaction at each pair of Traumas."""
        assert moment.turns
        who, state = moment.turns[0], self.state._replace(beat=moment.beat)
        for each, corner in enumerate(moment.corners):
            state = state.with_body(each, state.bodies[each]._replace(wear=corner.wear))
        weighing = tactics.weigh(state, who, self._plight(who, moment.corners[who]))
        own, foes = np.ogrid[: self.top[who] + 1, : self.top[1 - who] + 1]
        rescues = np.zeros((len(weighing.prospects), *own.shape), int)
        for trauma in range(1, min(weighing.harm, self.top[who]) + 1):
            rescues[:, trauma, 0] = weighing.rescues(trauma)
        by_trauma = weighing.choice(own, foes, list(rescues))
        return by_trauma.T if self.axes.index(who) else by_trauma

    def describe(self, moment: Moment) -> Choice:
        assert moment.turns
        who = moment.turns[0]
        danger = self._plight(who, moment.corners[who])
        situation = {"beat": moment.beat, "damage": sum(blow.damage for blow in danger.blows)}
        options = tuple(REACTIONS[reaction] for reaction in danger.reactions())
        return Choice(who, self.axes.index(who), situation, options)

    def _armed(self, who: int, armed: bool) -> State:
        body = self.state.bodies[who]
        return self.state.with_body(who, body._replace(wear=body.wear._replace(weapon=int(armed))))

    def _plight(self, who: int, corner: Corner) -> Plight:
        return self.plights[who]._replace(
            wear=corner.wear, blows=corner.blows, locked=corner.lockout > 0
        )

    def _onward(self, moment: Moment) -> list[Branch]:
        """The way on from a moment at which nobody reacts: a root, or the start of a round."""
        beat, corners, turns, _ = moment
        if turns is None and blows.is_reaction_beat(beat):
            turns = self._reactors(beat, corners)
            if len(turns) > 1 and self._order_is_by_lot():
                return [
                    Branch(0, 0.5, Moment(beat, corners, order)) for order in (turns, turns[::-1])
                ]
            if turns:
                return [Branch(0, 1.0, Moment(beat, corners, turns))]
        arrival = self.advance(beat, corners, (0, 1) if turns is None else turns)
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

    def _advance(self, beat: int, corners: Corners, actors: tuple[int, ...]) -> Moment:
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
                return Moment(0, (first, second))
            first, second = (
                it._replace(lockout=max(0, it.lockout - 1), riposte=False) for it in corners
            )
            beat, corners, actors = blows.next_beat(beat), (first, second), (0, 1)
            if beat == 1:
                return Moment(beat, corners, hub=True)
            if blows.is_reaction_beat(beat) and (turns := self._reactors(beat, corners)):
                by_lot = len(turns) > 1 and self._order_is_by_lot()
                return Moment(beat, corners, None if by_lot else turns)

    def _after_turn(self, moment: Moment, corner: Corner) -> Moment:
        """Where play goes once the first in turn has reacted and is left as `corner`."""
        assert moment.turns
        corners, later = _with(moment.corners, moment.turns[0], corner), moment.turns[1:]
        if later:
            return Moment(moment.beat, corners, later)
        return self.advance(moment.beat, corners, ())

    def _move(self, moment: Moment, results: list[tuple[Result, int, float, float]]) -> Move:
        assert moment.turns
        who = moment.turns[0]
        before, branches = moment.corners[who], []
        arrivals: dict[tuple[Wear, bool, int], Moment] = {}
        for (damage, wear, clean), beats, chance, rolls in results:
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
        for volley, chance in self.volleys(
            who, corner.blows, corner.attacks, self._merges(who, corner.wear)
        ).items():
            corners = _with(moment.corners, who, corner._replace(blows=volley, attacks=()))
            turns = tuple(each for each in moment.turns if each != who or volley)
            to = (
                Moment(moment.beat, corners, turns)
                if turns
                else self.advance(moment.beat, corners, ())
            )
            branches.append(Branch(0, chance, to, len(corner.attacks)))
        return branches

    def _merges(self, who: int, wear: Wear) -> bool:
        """Whether only the sum of like blows matters to him."""
        return not (self.plights[who].each or wear.armor or wear.cover)

    def _sent(self, who: int, armed: bool) -> list[tuple[Blow | None, float]]:
        state, strike = self._armed(who, armed), Strike(who, 1 - who)
        ways = blow_ways(state.held(who), total(attack_goal(state, strike)))
        return [
            (send(state, strike, damage) if damage else None, count / 100)
            for damage, count in ways.items()
        ]

    def _volleys(
        self, who: int, rolled: Volley, attacks: tuple[bool, ...], merges: bool
    ) -> dict[Volley, float]:
        if not attacks:
            return {rolled: 1.0}
        volleys: defaultdict[Volley, float] = defaultdict(float)
        for volley, so_far in self.volleys(who, rolled, attacks[:-1], merges).items():
            for blow, chance in self.sent(1 - who, attacks[-1]):
                if blow and merges and volley and volley[-1]._replace(damage=blow.damage) == blow:
                    longer = (*volley[:-1], blow._replace(damage=volley[-1].damage + blow.damage))
                else:
                    longer = (*volley, blow) if blow else volley
                volleys[tuple(sorted(longer)) if self.any_order[who] else longer] += so_far * chance
        return volleys

    def _results(
        self, who: int, wear: Wear, volley: Volley, reaction: int
    ) -> list[tuple[Result, int, float, float]]:
        """Each result of a reaction, with the beats that it costs, its chance and its rolls."""
        danger, sheet = self._plight(who, Corner(True, wear, 0, volley)), self.sheets[who]
        spread, rolls = danger.spread(reaction), len(danger.threats(reaction))
        return [
            (
                result._replace(clean=result.clean and sheet.riposte),
                cost(sheet, reaction),
                ways / 100**rolls,
                rolls,
            )
            for result, ways in spread.items()
        ]

    def _blind_results(self, who: int, corner: Corner) -> list[tuple[Result, int, float, float]]:
        """The same over all volleys, for a fighter whose reaction follows from the blows alone."""
        chances: defaultdict[tuple[Result, int], float] = defaultdict(float)
        rolled: defaultdict[tuple[Result, int], float] = defaultdict(float)
        for volley, sent in self.volleys(
            who, corner.blows, corner.attacks, self._merges(who, corner.wear)
        ).items():
            danger = self._plight(who, corner._replace(blows=volley))
            reaction = ABSORB if corner.lockout else tactics.fixed_reaction(danger)
            for result, beats, chance, rolls in self.results(who, corner.wear, volley, reaction):
                chances[result, beats] += sent * chance
                rolled[result, beats] += sent * chance * (rolls + len(corner.attacks))
        return [(*key, chance, rolled[key] / chance) for key, chance in chances.items()]
