"""What an Iconoclast fighter does when left to himself."""

from typing import NamedTuple

from buckler.games import targeting
from buckler.games.iconoclast import blows, thumb
from buckler.games.iconoclast.blows import ABSORB, DEFLECT, DODGE, REACTIONS
from buckler.games.iconoclast.odds import blow_ways
from buckler.games.iconoclast.reaction import Plight, plight
from buckler.games.iconoclast.schema import Weapon
from buckler.games.iconoclast.state import State, base_target, cost
from buckler.games.play import ATTACK, Decision, total


def habit(state: State, decision: Decision) -> tuple[str, ...]:
    if decision.purpose == "action":
        return plays(state, decision)[0]
    who = decision.fighter
    danger = plight(state, who)
    if danger.fighter.tactics in REACTIONS:
        return (REACTIONS[fixed_reaction(danger)],)
    return (REACTIONS[weigh(state, who, danger).choice(state.bodies[who].health)],)


def plays(state: State, decision: Decision) -> list[tuple[str, ...]]:
    if decision.purpose == "reaction":
        return [(option,) for option in decision.options]
    attacks = decision.options[0].startswith(ATTACK)
    return [targeting.aim(state, decision.fighter) if attacks else ("wait",)]


def fixed_reaction(danger: Plight) -> int:
    """The reaction of tactics `absorb`, `dodge` or `deflect`."""
    wanted = REACTIONS.index(danger.fighter.tactics)
    return wanted if danger.hopeful(wanted) else ABSORB


class Prospect(NamedTuple):
    """What one reaction offers, with the damage and Target of each of its rolls."""

    reaction: int
    rolls: list[tuple[int, int]]
    capacity: int
    tempo: float


class Weighing(NamedTuple):
    """What the rule of thumb looks at. `harm` is the Trauma that absorbing would cost."""

    harm: int
    pressure: float
    prospects: list[Prospect]

    def choice(self, trauma: int) -> int:
        merits = {DODGE: 0.0, DEFLECT: 0.0}
        needed = self.harm - trauma + 1
        for reaction, rolls, capacity, tempo in self.prospects:
            saved, rescued = 0.0, 0
            for damage, target in rolls:
                saved += thumb.saving(reaction, damage, target, min(capacity, self.harm))
                rescued += thumb.rescue(reaction, damage, target, capacity, needed)
            merits[reaction] = thumb.merit(saved, rescued, tempo, self.pressure)
        return thumb.pick(merits[DODGE], merits[DEFLECT])


def weigh(state: State, who: int, danger: Plight) -> Weighing:
    sheet, early = danger.fighter, state.fight.rules.options.react_before_first_beat
    prospects = [
        Prospect(
            reaction,
            [(threat.damage, total(threat.terms)) for threat in danger.threats(reaction)],
            danger.capacity(reaction),
            thumb.tempo(
                state.beat, cost(sheet, reaction), sheet.opening_beat, sheet.sixth_beat, early
            ),
        )
        for reaction in danger.reactions()[1:]
    ]
    sender = next(blow.sender for blow in danger.blows if not blow.unseen)
    return Weighing(
        danger.result(ABSORB, []).damage, pressure(state, sender, state.held(sender)), prospects
    )


def pressure(state: State, who: int, weapon: Weapon) -> float:
    """The mean damage that a fighter sends in a round."""
    ways = blow_ways(weapon, total(base_target(state, who, "attack")))
    beats = range(1, blows.BEATS + 1)
    attacks = sum(state.has_beat(who, beat) and not blows.is_reaction_beat(beat) for beat in beats)
    return attacks * sum(damage * count for damage, count in ways.items()) / 100
