"""One reaction: the rolls that it takes, what gets through, and the exact spread of both."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from buckler.engine.play import Term, total
from buckler.games.iconoclast import blows
from buckler.games.iconoclast.blows import ABSORB, DEFLECT, DODGE, NEVER_WEARS
from buckler.games.iconoclast.schema import Fighter, Shield
from buckler.games.iconoclast.state import Blow, State, Wear, base_target, deflector


class Threat(NamedTuple):
    """What one defense roll must beat, and the sum of the Target that it must stay within."""

    damage: int
    terms: list[Term]


class Result(NamedTuple):
    """What a beat's blows did to a fighter. `clean`: he deflected all of the seen damage."""

    damage: int
    wear: Wear
    clean: bool


class Plight(NamedTuple):
    """A fighter with blows landing on him."""

    fighter: Fighter
    wear: Wear
    blows: tuple[Blow, ...]
    target: list[Term]
    each: bool
    locked: bool

    def reactions(self) -> list[int]:
        """The reactions open to him."""
        if self.locked or all(blow.unseen for blow in self.blows):
            return [ABSORB]
        return [ABSORB, DODGE, DEFLECT] if deflector(self.fighter, self.wear) else [ABSORB, DODGE]

    def threats(self, reaction: int) -> list[Threat]:
        """One Threat for each roll that a reaction takes."""
        seen = [blow for blow in self.blows if not blow.unseen]
        if reaction == ABSORB or not seen:
            return []
        tool = deflector(self.fighter, self.wear) if reaction == DEFLECT else None
        terms = [*self.target, (tool.name, tool.deflect_bonus)] if tool else self.target
        wits = self.fighter.ranged_defense_bonus
        threats = []
        for group in [[blow] for blow in seen] if self.each else [seen]:
            bonus = min(blows.blow_bonus(blow.foe_defense, blow.ranged, wits) for blow in group)
            damage = sum(blow.damage for blow in group)
            threats.append(Threat(damage, [*terms, ("foe's weapon", bonus)]))
        return threats

    def hopeful(self, reaction: int) -> bool:
        """Whether a reaction is open to him and one of its rolls could succeed."""
        return reaction in self.reactions() and any(
            blows.success_ways(threat.damage, total(threat.terms))
            for threat in self.threats(reaction)
        )

    def capacity(self, reaction: int) -> int:
        """The most that a reaction can keep off in this beat."""
        tool = deflector(self.fighter, self.wear)
        if reaction != DEFLECT or tool is None:
            return NEVER_WEARS
        return self.wear.shield if isinstance(tool, Shield) else self.wear.weapon

    def result(self, reaction: int, averted: Sequence[int], log: list[str] | None = None) -> Result:
        """What gets through when each roll has `averted` so much. `log` takes the arithmetic."""
        weapon, shield, armor, cover = self.wear
        if reaction == DEFLECT and (capacity := self.capacity(reaction)) != NEVER_WEARS:
            weapon, shield, _, _ = self._deflected(self.wear, capacity - sum(averted))
        armor_dv = self.fighter.armor.dv if self.fighter.armor else 0
        cover_dv = self.fighter.cover.dv if self.fighter.cover else 0
        rolls, spare, taken, seen = iter(averted), 0, 0, 0
        for blow in self.blows:
            kept_off = 0
            if not blow.unseen:
                spare += next(rolls, 0)
                kept_off = min(spare, blow.damage)
                spare -= kept_off
                seen += blow.damage
            damage = blow.damage - kept_off
            by_cover = 0 if blow.no_cover else blows.soaked(damage, cover_dv, cover)
            by_armor = blows.soaked(damage - by_cover, armor_dv, armor)
            cover, armor = blows.worn(cover, by_cover), blows.worn(armor, by_armor)
            taken += damage - by_cover - by_armor
            if log is not None:
                verb = "dodged" if reaction == DODGE else "deflected"
                losses = ((verb, kept_off), ("cover", by_cover), ("armor", by_armor))
                log.append(f"{blow.damage}" + "".join(f" - {n} {by}" for by, n in losses if n))
        clean = reaction == DEFLECT and sum(averted) == seen > 0
        return Result(taken, Wear(weapon, shield, armor, cover), clean)

    def spread(self, reaction: int, grows: Callable[[int], object] = int) -> Counter[Result]:
        """Every Result of a reaction with its ways, out of 100 to the power of its rolls.

        `grows` is told of the results as they are found, and may raise if they are too many.
        """
        threats = self.threats(reaction)
        if len(threats) > 1:
            return self._spread_blow_by_blow(reaction, threats, grows)
        results: Counter[Result] = Counter()
        for threat in threats:
            capacity, target = self.capacity(reaction), total(threat.terms)
            for amount, ways in averted_ways(reaction, threat.damage, target, capacity):
                results[self.result(reaction, [amount])] += ways
        grows(len(results) or 1)
        return results or Counter({self.result(reaction, []): 1})

    def _spread_blow_by_blow(
        self, reaction: int, threats: list[Threat], grows: Callable[[int], object]
    ) -> Counter[Result]:
        # Paths that agree so far are merged, or many blows would have too many of them.
        # Each has its damage, what is left to deflect with, its armor and cover, and whether clean.
        whole = self.capacity(reaction)
        paths = {(0, whole, self.wear, reaction == DEFLECT): 1}
        rolls = iter(threats)
        for blow in self.blows:
            target = None if blow.unseen else total(next(rolls).terms)
            lands = cache(partial(self._land, blow))
            earlier, paths = paths, defaultdict(int)
            for (damage, capacity, wear, clean), path_ways in earlier.items():
                known = len(paths)
                options = (
                    [(0, 1)]
                    if target is None
                    else averted_ways(reaction, blow.damage, target, capacity)
                )
                for amount, ways in options:
                    more, worn, _ = lands(wear, amount)
                    still_clean = clean and (blow.unseen or amount == blow.damage)
                    paths[damage + more, blows.worn(capacity, amount), worn, still_clean] += (
                        path_ways * ways
                    )
                grows(len(paths) - known)
        results: Counter[Result] = Counter()
        for (damage, capacity, wear, clean), ways in paths.items():
            results[
                Result(
                    damage, self._deflected(wear, capacity) if reaction == DEFLECT else wear, clean
                )
            ] += ways
        return results

    def _land(self, blow: Blow, wear: Wear, averted: int) -> Result:
        """One blow's way through cover and armor."""
        return self._replace(blows=(blow,), wear=wear).result(DODGE, [averted])

    def _deflected(self, wear: Wear, capacity: int) -> Wear:
        """His wear, with so much `capacity` left in what he deflected with."""
        with_shield = isinstance(deflector(self.fighter, self.wear), Shield)
        return wear._replace(shield=capacity) if with_shield else wear._replace(weapon=capacity)


def plight(state: State, fighter: int, modifier: int = 0) -> Plight:
    body = state.bodies[fighter]
    return Plight(
        state.fight.fighters[fighter],
        body.wear,
        state.landing(fighter),
        [*base_target(state, fighter, "defense"), ("modifier", modifier)],
        state.fight.rules.options.several_blows == "each",
        body.lockout > 0,
    )


@lru_cache(maxsize=8192)
def averted_ways(
    reaction: int, damage: int, target: int, capacity: int
) -> tuple[tuple[int, int], ...]:
    """What one defense roll can keep off, with its ways out of 100."""
    amounts = (blows.averted(reaction, roll, damage, target, capacity) for roll in range(1, 101))
    return tuple(Counter(amounts).items())
