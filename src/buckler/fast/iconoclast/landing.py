"""In the sampling kernel, the blows that land on one fighter: his choice, his rolls, the damage."""

from typing import NamedTuple

from buckler.fast.iconoclast.tables import AUTO, Brawl
from buckler.fast.periods import ATTACK, DEFENSE
from buckler.games.iconoclast import blows, thumb
from buckler.games.iconoclast.blows import ABSORB, DEFLECT, DODGE, NEVER_WEARS
from buckler.jit import Array, expanded, index, inline, inline_rules, routine, wide
from buckler.jit.sampling import BREAKS, ROLLS, Run, below

inline_rules(
    blows.averted,
    blows.soaked,
    blows.succeeds,
    blows.success_ways,
    blows.worn,
    thumb.merit,
    thumb.pick,
    thumb.attack_worth,
    thumb.keeps_off,
    thumb.price,
    thumb.punch,
    blows.blow_damage,
    blows.is_reaction_beat,
    blows.next_beat,
    thumb.saving,
)


class Threat(NamedTuple):
    """What one defense roll must beat, and the first blow that it does not cover."""

    damage: int
    bonus: int
    end: int


@inline
def target_of(brawl: Brawl, who: int, roll: int) -> int:
    """His Target for ATTACK or DEFENSE in this round."""
    return int(brawl.targets[brawl.period[0], who, roll])


@inline
def _threat(brawl: Brawl, who: int, first: int) -> Threat:
    """The roll against the blows from `first` on. Its damage is 0 if none of them is seen."""
    body = brawl.bodies[who]
    if not brawl.each:
        return Threat(body.seen * (first == 0), wide(body.bonus), wide(body.blows))
    for number in range(first, wide(body.blows)):
        blow = brawl.blows[who, number]
        if not blow.unseen:
            return Threat(wide(blow.damage), wide(blow.bonus), number + 1)
    return Threat(wide(0), wide(0), wide(body.blows))


@inline
def first_seen_sender(brawl: Brawl, who: int) -> int:
    number = 0
    while brawl.blows[who, number].unseen:
        number += 1
    return int(brawl.blows[who, number].sender)


@inline
def _means(brawl: Brawl, who: int, reaction: int) -> tuple[int, int]:
    """His Target for a reaction, and the most that it can keep off: 0 if it is not open to him."""
    sheet, body = brawl.sheets[who], brawl.bodies[who]
    weapon, deflects = brawl.weapons[who, int(body.weapon > 0)], reaction == DEFLECT
    bonus = sheet.shield_bonus if body.shield > 0 else weapon.deflect_bonus
    capacity = body.shield if body.shield > 0 else body.weapon * weapon.deflects
    target = target_of(brawl, who, DEFENSE) + bonus * deflects
    return target, capacity * deflects + NEVER_WEARS * (not deflects)


@expanded
def choose(brawl: Brawl, who: int, beat: int) -> int:
    tactics, threat = wide(brawl.sheets[who].tactics), _threat(brawl, who, 0)
    if tactics == AUTO:
        return ABSORB if not threat.damage else _rule_of_thumb(brawl, who, beat)
    target, capacity = _means(brawl, who, tactics)
    hopeful = False
    while True:
        hopeful |= (threat.damage > 0) & (
            blows.success_ways(threat.damage, target + threat.bonus) > 0
        )
        if threat.end == brawl.bodies[who].blows:
            return int(tactics * (hopeful & (capacity > 0)))
        threat = _threat(brawl, who, threat.end)


@routine
def _rule_of_thumb(brawl: Brawl, who: int, beat: int) -> int:
    sheet, harm, foe = brawl.sheets[who], _harm(brawl, who), first_seen_sender(brawl, who)
    trauma, foe_member = brawl.crowd.members[who].health, brawl.crowd.members[foe]
    own_punch, foe_punch = _punch(brawl, who, foe), _punch(brawl, foe, who)
    foe_trauma = foe_member.health * foe_member.up
    attack = thumb.attack_worth(own_punch, foe_punch, brawl.sheets[foe].riposte, trauma, foe_trauma)
    dodge = deflect = 0.0
    for reaction in range(DODGE, DEFLECT + 1):
        base, capacity = _means(brawl, who, reaction)
        saved, rescues, riposte = 0.0, 0, 1.0 if sheet.riposte and reaction == DEFLECT else 0.0
        damage, bonus, end = _threat(brawl, who, 0)
        while damage:
            saved += thumb.saving(reaction, damage, base + bonus, min(capacity, harm))
            riposte *= thumb.keeps_off(reaction, damage, base + bonus, capacity, damage) / 100
            rescues += thumb.keeps_off(reaction, damage, base + bonus, capacity, harm - trauma + 1)
            damage, bonus, end = _threat(brawl, who, end)
        price = thumb.price(beat, sheet.cost[reaction], sheet.has_beat, brawl.sheets[foe].has_beat)
        offer, defense = thumb.Offer(saved, riposte), target_of(brawl, who, DEFENSE)
        merit = thumb.merit(offer, rescues, price, attack, foe_punch, defense)
        dodge, deflect = (merit, deflect) if reaction == DODGE else (dodge, merit)
    return wide(thumb.pick(dodge, deflect))


@inline
def _punch(brawl: Brawl, who: int, victim: int) -> thumb.Punch:
    sheet, body = brawl.sheets[victim], brawl.bodies[victim]
    weapon = brawl.weapons[who, int(brawl.bodies[who].weapon > 0)]
    dv = sheet.armor_dv * (body.armor > 0) + sheet.cover_dv * (body.cover > 0)
    return thumb.punch(target_of(brawl, who, ATTACK), weapon.multiplier, weapon.max_damage, dv)


@inline
def land(brawl: Brawl, who: int, first: int, end: int, averted: int) -> int:
    """What some blows take off his Trauma, less what he `averted`. Cover and armor wear."""
    sheet, body, taken = brawl.sheets[who], brawl.bodies[who], 0
    for number in range(index(first), index(end)):
        blow = brawl.blows[who, number]
        kept_off = min(averted, blow.damage) * (not blow.unseen)
        damage, averted = blow.damage - kept_off, averted - kept_off
        if body.cover and not blow.no_cover:
            by_cover = blows.soaked(damage, sheet.cover_dv, body.cover)
            damage, body.cover = damage - by_cover, blows.worn(body.cover, by_cover)
        by_armor = blows.soaked(damage, sheet.armor_dv, body.armor)
        taken, body.armor = taken + damage - by_armor, blows.worn(body.armor, by_armor)
    return taken


@inline
def _harm(brawl: Brawl, who: int) -> int:
    """What absorbing would cost him."""
    body = brawl.bodies[who]
    cover, armor = body.cover, body.armor
    harm = land(brawl, who, 0, body.blows, 0)
    body.cover, body.armor = cover, armor
    return harm


@inline
def meet(
    brawl: Brawl, who: int, reaction: int, averted: Array, made: int, run: Run
) -> tuple[int, bool]:
    """Make a reaction's rolls, but for so many that are `made` and have `averted` so much.

    Returns the damage taken, and whether all that was seen was deflected.
    """
    body = brawl.bodies[who]
    target, capacity = _means(brawl, who, reaction)
    taken, landed, clean, before = 0, 0, reaction == DEFLECT, capacity
    rolls = 0
    while True:
        damage, bonus, end = _threat(brawl, who, landed)
        spare = blows.averted(
            reaction, 1 + below(run.stream, 100), damage, target + bonus, capacity
        )
        if rolls < made:
            spare, rolls = averted[rolls], rolls + 1
        run.counts[ROLLS] += (damage > 0) & (reaction != ABSORB)
        capacity = blows.worn(capacity, spare)
        clean &= spare == damage
        taken, landed = taken + land(brawl, who, landed, end, spare), end
        if landed == body.blows:
            break
    if capacity != before and body.shield > 0:
        body.shield = capacity
    elif capacity != before:
        body.weapon = capacity
        run.counts[BREAKS] += capacity == 0
    return taken, clean
