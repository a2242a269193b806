"""In the sampling kernel, the blows that land on one fighter: his choice, his rolls, the damage."""

from typing import NamedTuple

from buckler.games.iconoclast import blows, thumb
from buckler.games.iconoclast.blows import ABSORB, DEFLECT, DODGE, NEVER_WEARS
from buckler.games.iconoclast.tables import AUTO, NO_BLOW, Brawl
from buckler.jit import expanded, inline, inline_rules
from buckler.jit.sampling import BREAKS, ROLLS, Run, below

inline_rules(
    blows.averted,
    blows.soaked,
    blows.succeeds,
    blows.success_ways,
    blows.worn,
    thumb.merit,
    thumb.pick,
    thumb.rescue,
    thumb.saving,
)


class Threat(NamedTuple):
    """What one defense roll must beat, and the first blow that it does not cover."""

    damage: int
    bonus: int
    end: int


@inline
def _threat(brawl: Brawl, first: int) -> Threat:
    """The roll against the blows from `first` on. Its damage is 0 if none of them is seen."""
    damage, bonus, number = 0, NEVER_WEARS, first
    while number != NO_BLOW and not (brawl.each and damage):
        blow = brawl.blows[number]
        if not blow.unseen:
            damage, bonus = damage + blow.damage, min(bonus, blow.bonus)
        number = blow.next
    return Threat(damage, bonus, number)


@inline
def first_seen_sender(brawl: Brawl, who: int) -> int:
    number = brawl.bodies[who].first_blow
    while brawl.blows[number].unseen:
        number = brawl.blows[number].next
    return int(brawl.blows[number].sender)


@inline
def _means(brawl: Brawl, who: int, reaction: int) -> tuple[int, int]:
    """His Target for a reaction, and the most that it can keep off: 0 if it is not open to him."""
    sheet, body = brawl.sheets[who], brawl.bodies[who]
    if reaction != DEFLECT:
        return int(sheet.defense), NEVER_WEARS
    if body.shield > 0:
        return sheet.defense + sheet.shield_bonus, int(body.shield)
    weapon = brawl.weapons[who, int(body.weapon > 0)]
    return sheet.defense + weapon.deflect_bonus, int(body.weapon) if weapon.deflects else 0


@expanded
def choose(brawl: Brawl, who: int, beat: int) -> int:
    tactics, first = brawl.sheets[who].tactics, int(brawl.bodies[who].first_blow)
    if brawl.bodies[who].lockout or tactics == ABSORB:
        return ABSORB
    threat = _threat(brawl, first)
    if tactics == AUTO and threat.damage:
        harm = _harm(brawl, who)
        return thumb.pick(
            _merit(brawl, who, beat, DODGE, harm), _merit(brawl, who, beat, DEFLECT, harm)
        )
    target, capacity = _means(brawl, who, tactics)
    while threat.damage and capacity:
        if blows.success_ways(threat.damage, target + threat.bonus):
            return int(tactics)
        threat = _threat(brawl, threat.end)
    return ABSORB


@inline
def _merit(brawl: Brawl, who: int, beat: int, reaction: int, harm: int) -> float:
    target, capacity = _means(brawl, who, reaction)
    needed, saved, rescued = harm - brawl.crowd.members[who].health + 1, 0.0, 0
    threat = _threat(brawl, int(brawl.bodies[who].first_blow))
    while threat.damage:
        saved += thumb.saving(reaction, threat.damage, target + threat.bonus, min(capacity, harm))
        rescued += thumb.rescue(reaction, threat.damage, target + threat.bonus, capacity, needed)
        threat = _threat(brawl, threat.end)
    sender = first_seen_sender(brawl, who)
    pressure = brawl.weapons[sender, int(brawl.bodies[sender].weapon > 0)].pressure
    return thumb.merit(saved, rescued, brawl.sheets[who].tempo[beat, reaction], pressure)


@inline
def _through(brawl: Brawl, who: int, damage: int, no_cover: bool) -> int:
    """What is left of a blow after cover and armor, which wear."""
    sheet, body = brawl.sheets[who], brawl.bodies[who]
    by_cover = 0 if no_cover else blows.soaked(damage, sheet.cover_dv, body.cover)
    by_armor = blows.soaked(damage - by_cover, sheet.armor_dv, body.armor)
    body.cover, body.armor = blows.worn(body.cover, by_cover), blows.worn(body.armor, by_armor)
    return damage - by_cover - by_armor


@inline
def _harm(brawl: Brawl, who: int) -> int:
    """What absorbing would cost him."""
    body = brawl.bodies[who]
    cover, armor, harm, number = body.cover, body.armor, 0, body.first_blow
    while number != NO_BLOW:
        harm += _through(brawl, who, brawl.blows[number].damage, brawl.blows[number].no_cover)
        number = brawl.blows[number].next
    body.cover, body.armor = cover, armor
    return harm


@inline
def meet(brawl: Brawl, who: int, reaction: int, run: Run) -> tuple[int, bool]:
    """Make a reaction's rolls. Returns the damage taken, and whether all seen was deflected."""
    body = brawl.bodies[who]
    target, capacity = _means(brawl, who, reaction)
    number, taken, clean = int(body.first_blow), 0, reaction == DEFLECT
    while number != NO_BLOW:
        threat, spare = Threat(0, 0, NO_BLOW) if reaction == ABSORB else _threat(brawl, number), 0
        if threat.damage:
            roll = 1 + below(run.stream, 100)
            run.counts[ROLLS] += 1
            spare = blows.averted(reaction, roll, threat.damage, target + threat.bonus, capacity)
            capacity = blows.worn(capacity, spare)
            clean &= spare == threat.damage
        while number != threat.end:
            blow = brawl.blows[number]
            kept_off = 0 if blow.unseen else min(spare, blow.damage)
            spare -= kept_off
            taken += _through(brawl, who, blow.damage - kept_off, blow.no_cover)
            number = blow.next
    if reaction == DEFLECT and body.shield > 0:
        body.shield = capacity
    elif reaction == DEFLECT:
        body.weapon = capacity
        run.counts[BREAKS] += capacity == 0
    return taken, clean
