"""For the exact solver: all the blows that can land on one duelist in a beat, and what they do."""

from collections import defaultdict
from functools import cache
from math import comb, gcd, prod
from typing import NamedTuple

from buckler.games.iconoclast.blows import ABSORB, NEVER_WEARS
from buckler.games.iconoclast.odds import blow_ways, result_ways
from buckler.games.iconoclast.reaction import Defender, Result, fixed_reaction
from buckler.games.iconoclast.state import Blow, State, Wear
from buckler.games.iconoclast.stats import attack_target, stats_of
from buckler.solver.budget import Budget

Blows = tuple[Blow, ...]
Attack = frozenset[tuple[Blow, float]]
"""The blows that it can send, with the chance of each. A miss has no damage."""

_SECONDS, _BYTES = 3e-6, 400
"""What one row of blows, or one outcome of it, takes to work out and to keep."""


class Duelist(NamedTuple):
    """All of him but his Trauma. On their way to him: `blows`, then `attacks` not yet rolled."""

    up: bool
    wear: Wear
    lockout: int = 0
    blows: Blows = ()
    attacks: tuple[Attack, ...] = ()
    riposte: bool = False


class Outcome(NamedTuple):
    result: Result
    cost: int
    chance: float
    rolls: float


class Incoming:
    """What comes at one fighter of a duel, in one period. Each answer is worked out once."""

    def __init__(self, state: State, who: int, budget: Budget) -> None:
        self._state, self._who, self._budget = state, who, budget
        self.stats = cache(lambda wear: stats_of(state, who, wear))
        self._wear = state.bodies[who].wear
        self._each = self.stats(self._wear).rolls_for_each
        # Blows that are met one by one, by gear that never wears, do the same in any order.
        self._any_order = self._each and set(self._wear) <= {0, NEVER_WEARS}
        self.attack, self._rolled = cache(self._attack), cache(self._roll)
        self.outcomes, self.fixed_outcomes = cache(self._react), cache(self._react_fixedly)

    def defender(self, wear: Wear, blows: Blows) -> Defender:
        return Defender(self.stats(wear), wear, blows)

    def rolled(self, duelist: Duelist) -> dict[Blows, float]:
        """What his blows can be once his foe's attacks are rolled, with the chance of each."""
        return self._rolled(duelist.blows, duelist.attacks, self._merges(duelist.wear))

    def expected_wears(self) -> int:
        """A guess at how many states of wear he can come to."""
        sheet, wear = self._state.fight.fighters[self._who], self._wear
        deflects = sheet.tactics not in ("absorb", "dodge")
        count = prod(1 + left for left in wear[:2] if left != NEVER_WEARS and deflects)
        for layer, left in ((sheet.armor, wear.armor), (sheet.cover, wear.cover)):
            if layer and layer.dv and left != NEVER_WEARS:
                step = 1 if deflects else gcd(*(min(each, layer.dv) for each in self._damages()))
                count *= 1 + left // step
        return count

    def expected_blows(self) -> float:
        """A guess at how many different rows of blows can land on him."""
        beats = (6, 1, 2) if self._state.has_beat(self._who, 3) else (6, 1, 2, 4)
        attacks = max(1, sum(self._state.has_beat(1 - self._who, beat) for beat in beats))
        kinds = len(self._damages())
        if self._merges(self._wear):
            return kinds * attacks * 1.5
        return comb(kinds + attacks, attacks) if self._any_order else float(1 + kinds) ** attacks

    def _damages(self) -> list[int]:
        armed = self._state.bodies[1 - self._who].wear._replace(weapon=1)
        return [blow.damage for blow, _ in self.attack(armed, self._wear) if blow.damage] or [1]

    def _merges(self, wear: Wear) -> bool:
        """Whether only the sum of like blows matters to him."""
        return not (self._each or wear.armor or wear.cover)

    def _attack(self, foe_wear: Wear, wear: Wear) -> Attack:
        foe = stats_of(self._state, 1 - self._who, foe_wear)
        ways = blow_ways(attack_target(foe, self.stats(wear)), foe.multiplier, foe.max_damage)
        return frozenset(
            (foe.blow._replace(target=self._who, damage=damage), count / 100)
            for damage, count in ways.items()
        )

    def _roll(self, known: Blows, attacks: tuple[Attack, ...], merges: bool) -> dict[Blows, float]:
        if not attacks:
            return {known: 1.0}
        rows: defaultdict[Blows, float] = defaultdict(float)
        for row, so_far in self._rolled(known, attacks[:-1], merges).items():
            found = len(rows)
            for blow, chance in attacks[-1]:
                if merges and row and row[-1]._replace(damage=blow.damage) == blow:
                    longer = (*row[:-1], blow._replace(damage=row[-1].damage + blow.damage))
                else:
                    longer = (*row, blow) if blow.damage else row
                rows[tuple(sorted(longer)) if self._any_order else longer] += so_far * chance
            self._spend(len(rows) - found)
        return rows

    def _spend(self, count: int) -> None:
        self._budget.spend(count * _SECONDS, count * _BYTES)

    def _react(self, wear: Wear, blows: Blows, reaction: int) -> list[Outcome]:
        defender = self.defender(wear, blows)
        cost, rolls = defender.stats.cost[reaction], len(defender.rolls(reaction))
        results = result_ways(defender, reaction, self._spend).items()
        return [Outcome(result, cost, ways / 100**rolls, rolls) for result, ways in results]

    def _react_fixedly(self, duelist: Duelist) -> list[Outcome]:
        """Outcomes over all rolls of the attacks, if his reaction follows from the blows alone."""
        chances: defaultdict[tuple[Result, int], float] = defaultdict(float)
        rolled: defaultdict[tuple[Result, int], float] = defaultdict(float)
        for blows, sent in self.rolled(duelist).items():
            defender = self.defender(duelist.wear, blows)
            reaction = ABSORB if duelist.lockout else fixed_reaction(defender)
            for result, cost, chance, rolls in self.outcomes(duelist.wear, blows, reaction):
                chances[result, cost] += sent * chance
                rolled[result, cost] += sent * chance * (rolls + len(duelist.attacks))
        return [Outcome(*key, chance, rolled[key] / chance) for key, chance in chances.items()]
