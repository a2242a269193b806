"""For the exact solver: all the blows that can land on one duelist in a beat, and what they do."""

from collections import defaultdict
from functools import cache
from math import comb, gcd, prod
from typing import NamedTuple

from buckler.engine.play import total
from buckler.games.iconoclast import tactics
from buckler.games.iconoclast.blows import ABSORB, NEVER_WEARS
from buckler.games.iconoclast.odds import blow_ways
from buckler.games.iconoclast.reaction import Plight, Result, plight
from buckler.games.iconoclast.state import Blow, State, Strike, Wear, attack_goal, cost, send
from buckler.solver.budget import Budget

Volley = tuple[Blow, ...]

_SECONDS, _BYTES = 3e-6, 400
"""What one volley, or one outcome of it, takes to work out and to keep."""


class Corner(NamedTuple):
    """A duelist but for his Trauma. On its way to him: `blows`, then `attacks` not yet rolled,
    each True if it is made with the foe's weapon and False if with a fist."""

    up: bool
    wear: Wear
    lockout: int = 0
    blows: Volley = ()
    attacks: tuple[bool, ...] = ()
    riposte: bool = False


class Outcome(NamedTuple):
    """A reaction's result, which is `clean` only if it earns a riposte, and the beats it costs."""

    result: Result
    beats: int
    chance: float
    rolls: float


class Incoming:
    """What comes at one fighter of a duel. Each answer is worked out once."""

    def __init__(self, state: State, who: int, budget: Budget) -> None:
        self.budget = budget
        self._state, self._who, self._plight = state, who, plight(state, who)
        # Blows that are met one by one, by gear that never wears, do the same in any order.
        self._any_order = self._plight.each and set(self._plight.wear) <= {0, NEVER_WEARS}
        self._sent, self._volleys = cache(self._send), cache(self._roll)
        self._outcomes, self.blind_outcomes = cache(self._react), cache(self._react_blindly)

    def plight(self, corner: Corner) -> Plight:
        return self._plight._replace(
            wear=corner.wear, blows=corner.blows, locked=corner.lockout > 0
        )

    def volleys(self, corner: Corner) -> dict[Volley, float]:
        """What his blows can be once his foe's attacks are rolled, with the chance of each."""
        return self._volleys(corner.blows, corner.attacks, self._merges(corner.wear))

    def outcomes(self, corner: Corner, reaction: int) -> list[Outcome]:
        return self._outcomes(corner.wear, corner.blows, reaction)

    def expected_wears(self) -> int:
        """A guess at how many states of wear he can come to."""
        sheet, wear = self._plight.fighter, self._plight.wear
        deflects = sheet.tactics not in ("absorb", "dodge")
        count = prod(1 + left for left in wear[:2] if left != NEVER_WEARS and deflects)
        for layer, left in ((sheet.armor, wear.armor), (sheet.cover, wear.cover)):
            if layer and layer.dv and left != NEVER_WEARS:
                step = 1 if deflects else gcd(*(min(each, layer.dv) for each in self._damages()))
                count *= 1 + left // step
        return count

    def expected_volleys(self) -> float:
        """A guess at how many different volleys can land on him."""
        beats = (6, 1, 2) if self._state.has_beat(self._who, 3) else (6, 1, 2, 4)
        attacks = max(1, sum(self._state.has_beat(1 - self._who, beat) for beat in beats))
        kinds = len(self._damages())
        if self._merges(self._plight.wear):
            return kinds * attacks * 1.5
        return comb(kinds + attacks, attacks) if self._any_order else float(1 + kinds) ** attacks

    def _damages(self) -> list[int]:
        return [blow.damage for blow, _ in self._sent(True) if blow] or [1]

    def _merges(self, wear: Wear) -> bool:
        """Whether only the sum of like blows matters to him."""
        return not (self._plight.each or wear.armor or wear.cover)

    def _send(self, armed: bool) -> list[tuple[Blow | None, float]]:
        strike, body = Strike(1 - self._who, self._who), self._state.bodies[1 - self._who]
        body = body._replace(wear=body.wear._replace(weapon=int(armed)))
        state = self._state.with_body(strike.attacker, body)
        ways = blow_ways(state.held(strike.attacker), total(attack_goal(state, strike)))
        return [
            (send(state, strike, damage) if damage else None, count / 100)
            for damage, count in ways.items()
        ]

    def _roll(self, rolled: Volley, attacks: tuple[bool, ...], merges: bool) -> dict[Volley, float]:
        if not attacks:
            return {rolled: 1.0}
        volleys: defaultdict[Volley, float] = defaultdict(float)
        for volley, so_far in self._volleys(rolled, attacks[:-1], merges).items():
            known = len(volleys)
            for blow, chance in self._sent(attacks[-1]):
                if blow and merges and volley and volley[-1]._replace(damage=blow.damage) == blow:
                    longer = (*volley[:-1], blow._replace(damage=volley[-1].damage + blow.damage))
                else:
                    longer = (*volley, blow) if blow else volley
                volleys[tuple(sorted(longer)) if self._any_order else longer] += so_far * chance
            self._spend(len(volleys) - known)
        return volleys

    def _spend(self, count: int) -> None:
        self.budget.spend(count * _SECONDS, count * _BYTES)

    def _react(self, wear: Wear, volley: Volley, reaction: int) -> list[Outcome]:
        danger, sheet = self.plight(Corner(True, wear, 0, volley)), self._plight.fighter
        beats, rolls = cost(sheet, reaction), len(danger.threats(reaction))
        spread = danger.spread(reaction, self._spend)
        return [
            Outcome(Result(damage, left, clean and sheet.riposte), beats, ways / 100**rolls, rolls)
            for (damage, left, clean), ways in spread.items()
        ]

    def _react_blindly(self, corner: Corner) -> list[Outcome]:
        """Outcomes over all volleys, for a fighter whose reaction follows from the blows alone."""
        chances: defaultdict[tuple[Result, int], float] = defaultdict(float)
        rolled: defaultdict[tuple[Result, int], float] = defaultdict(float)
        for volley, sent in self.volleys(corner).items():
            danger = self.plight(corner._replace(blows=volley))
            reaction = ABSORB if corner.lockout else tactics.fixed_reaction(danger)
            for result, beats, chance, rolls in self._outcomes(corner.wear, volley, reaction):
                chances[result, beats] += sent * chance
                rolled[result, beats] += sent * chance * (rolls + len(corner.attacks))
        return [Outcome(*key, chance, rolled[key] / chance) for key, chance in chances.items()]
