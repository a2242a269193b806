"""What an Iconoclast fighter does when left to himself."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from buckler.engine import targeting
from buckler.engine.play import ATTACK, Decision, total
from buckler.games.iconoclast import thumb
from buckler.games.iconoclast.blows import ABSORB, BEATS, DEFLECT, DODGE, NEVER_WEARS, REACTIONS
from buckler.games.iconoclast.reaction import Plight, plight
from buckler.games.iconoclast.state import State, base_target, cost


def habit(state: State, decision: Decision) -> tuple[str, ...]:
    if decision.purpose == "action":
        return plays(state, decision)[0]
    who = decision.fighter
    danger = plight(state, who)
    if danger.fighter.tactics in REACTIONS:
        return (REACTIONS[fixed_reaction(danger)],)
    weighing, trauma = weigh(state, who, danger), state.bodies[who].health
    foe_trauma = state.bodies[weighing.foe].health if state.up(weighing.foe) else 0
    return (REACTIONS[weighing.choice(trauma, foe_trauma, weighing.rescues(trauma))],)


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
    """One reaction as the rule of thumb sees it, with each roll's damage and Target."""

    reaction: int
    rolls: list[tuple[int, int]]
    capacity: int
    offer: thumb.Offer
    price: thumb.Price

    def rescues(self, needed: int) -> int:
        return sum(
            thumb.keeps_off(self.reaction, *roll, self.capacity, needed) for roll in self.rolls
        )


class Weighing(NamedTuple):
    """All that the rule of thumb looks at but the Traumas. `harm` is what absorbing would cost."""

    foe: int
    harm: int
    target: int
    own_punch: thumb.Punch
    foe_punch: thumb.Punch
    foe_ripostes: bool
    prospects: list[Prospect]

    def choice(self, trauma: Any, foe_trauma: Any, rescues: Sequence[Any]) -> Any:
        """The reaction. Given arrays, it is the reaction at each pair of Traumas."""
        attack = thumb.attack_worth(
            self.own_punch, self.foe_punch, self.foe_ripostes, trauma, foe_trauma
        )
        merits = {DODGE: 0.0, DEFLECT: 0.0}
        for it, rescued in zip(self.prospects, rescues, strict=True):
            merits[it.reaction] = thumb.merit(
                it.offer, rescued, it.price, attack, self.foe_punch, self.target
            )
        return thumb.pick(merits[DODGE], merits[DEFLECT])

    def rescues(self, trauma: int) -> list[int]:
        return [prospect.rescues(self.harm - trauma + 1) for prospect in self.prospects]


def weigh(state: State, who: int, danger: Plight) -> Weighing:
    sheet, harm = danger.fighter, danger.result(ABSORB, []).damage
    foe = next(blow.sender for blow in danger.blows if not blow.unseen)
    beats = [[state.has_beat(each, beat) for beat in range(BEATS + 1)] for each in (who, foe)]
    prospects = []
    for reaction in danger.reactions()[1:]:
        rolls = [(threat.damage, total(threat.terms)) for threat in danger.threats(reaction)]
        capacity, saved = danger.capacity(reaction), 0.0
        riposte = float(sheet.riposte and reaction == DEFLECT)
        for damage, target in rolls:
            saved += thumb.saving(reaction, damage, target, min(capacity, harm))
            riposte *= thumb.keeps_off(reaction, damage, target, capacity, damage) / 100
        price = thumb.price(state.beat, cost(sheet, reaction), *beats)
        prospects.append(Prospect(reaction, rolls, capacity, thumb.Offer(saved, riposte), price))
    punches = _punch(state, who, foe), _punch(state, foe, who)
    return Weighing(
        foe, harm, total(danger.target), *punches, state.fight.fighters[foe].riposte, prospects
    )


def _punch(state: State, who: int, victim: int) -> thumb.Punch:
    sheet, wear, weapon = state.fight.fighters[victim], state.bodies[victim].wear, state.held(who)
    layers = ((sheet.armor, wear.armor), (sheet.cover, wear.cover))
    dv = sum(layer.dv for layer, capacity in layers if layer and capacity)
    target = total(base_target(state, who, "attack"))
    return thumb.punch(target, weapon.multiplier, weapon.max_damage or NEVER_WEARS, dv)
