"""The kernel that samples Iconoclast fights of any size."""

from buckler.fast import crowd
from buckler.fast.crowd import GOES_ON, NO_FOE
from buckler.fast.iconoclast import landing
from buckler.fast.iconoclast.tables import Brawl, Opening
from buckler.fast.periods import ATTACK
from buckler.games.iconoclast import blows
from buckler.games.iconoclast.blows import ABSORB, BEATS, NEVER_WEARS
from buckler.jit import expanded, index, inline, inline_rules, kernel, routine, wide
from buckler.jit.sampling import (
    MOST_ROUNDS,
    QUIET_ROUNDS,
    ROLLS,
    STALEMATE,
    UNFINISHED,
    Run,
    below,
    record,
)

inline_rules(blows.blow_bonus, blows.lockout_after)


@kernel
def sample(brawl: Brawl, start: Opening, run: Run) -> None:
    for _ in range(run.fights):
        if run.stop[0]:
            return
        _reset(brawl, start)
        verdict, beat, now, rounds, quiet = GOES_ON, start.beat, 0, 1, 0
        while verdict == GOES_ON:
            if not blows.is_reaction_beat(beat):
                _action_beat(brawl, beat, now, run)
            elif _reaction_beat(brawl, start, beat, now, run):
                quiet = 0
            if brawl.crowd.sides_up[0] < 2 and not _in_flight(brawl):
                verdict = crowd.verdict(brawl.crowd)
            beat, now = beat + 1, now + 1
            if beat > BEATS and verdict == GOES_ON:
                beat, quiet = 1, quiet + 1
                _set_period(brawl, start.rounds + rounds)
                if quiet % QUIET_ROUNDS == 0 and not _anyone_can_be_hurt(brawl):
                    verdict = STALEMATE
                elif rounds == MOST_ROUNDS:
                    verdict = UNFINISHED
                else:
                    rounds += 1
        crowd.count_down(brawl.crowd, run.tally.down)
        record(run, verdict, rounds)


@expanded
def _reset(brawl: Brawl, start: Opening) -> None:
    crowd.muster(brawl.crowd)
    _set_period(brawl, start.rounds)
    for who, body in enumerate(start.bodies):
        brawl.bodies[who] = body
    _send_first_blows(brawl, start, False)


@inline
def _set_period(brawl: Brawl, rounds: int) -> None:
    brawl.period[0] = brawl.periods[min(rounds, len(brawl.periods) - 1)]


@inline
def _send_first_blows(brawl: Brawl, start: Opening, fresh: bool) -> None:
    for it in start.blows:
        if it.fresh == fresh and brawl.crowd.members[it.target].up:
            _send(brawl, it.target, it.sender, it.damage, it.bonus, it.unseen, it.no_cover)


@inline
def _send(
    brawl: Brawl, target: int, sender: int, damage: int, bonus: int, unseen: bool, no_cover: bool
) -> None:
    """A miss, with no `damage`, is written too and not counted: the processor cannot guess dice."""
    body = brawl.bodies[target]
    blow, seen = brawl.blows[target, body.blows], (damage > 0) & (not unseen)
    blow.sender, blow.damage, blow.bonus = sender, damage, bonus
    blow.unseen, blow.no_cover = unseen, no_cover
    body.blows += damage > 0
    body.seen += damage * seen
    body.bonus = min(body.bonus, bonus + NEVER_WEARS * (not seen))


@inline
def _in_flight(brawl: Brawl) -> int:
    count = 0
    for body in brawl.bodies:
        count += body.blows
    return count


@inline
def _attack(brawl: Brawl, who: int, target: int, run: Run) -> None:
    sheet, weapon = brawl.sheets[who], brawl.weapons[who, int(brawl.bodies[who].weapon > 0)]
    run.counts[ROLLS] += 1
    roll = below(run.stream, 100)
    damage = weapon.damage[index(roll)] * (roll < landing.target_of(brawl, who, ATTACK))
    bonus = blows.blow_bonus(weapon.foe_defense, weapon.ranged, brawl.sheets[target].ranged_defense)
    _send(brawl, target, who, damage, bonus, sheet.unseen, False)


@expanded
def _action_beat(brawl: Brawl, beat: int, now: int, run: Run) -> None:
    for place in range(brawl.having[beat] * (brawl.crowd.sides_up[0] > 1)):
        who = brawl.order[beat, place]
        if brawl.crowd.members[who].up & (brawl.bodies[who].free_at <= now):
            _attack(brawl, who, crowd.take_foe(brawl.crowd, who, run.stream), run)


@inline
def _draw_lots(brawl: Brawl, beat: int, run: Run) -> None:
    """Shuffle those who tie in a reaction beat's order."""
    order, tie = brawl.order[beat], 0
    for place in range(brawl.having[beat]):
        if brawl.sheets[order[tie]].pa != brawl.sheets[order[place]].pa:
            tie = place
        other = tie + below(run.stream, place - tie + 1)
        order[place], order[other] = order[other], order[place]


@expanded
def _reaction_beat(brawl: Brawl, start: Opening, beat: int, now: int, run: Run) -> bool:
    """Returns whether anyone was hurt."""
    hurt, ripostes, members = False, 0, brawl.crowd.members
    if brawl.with_lots:
        _draw_lots(brawl, beat, run)
    if not now:
        for ripostes, riposte in enumerate(start.ripostes, 1):
            brawl.ripostes[ripostes - 1] = riposte
    for place in range(-wide(now == 0 and start.reactor != NO_FOE), brawl.having[beat]):
        begun = place < 0
        who = index(start.reactor) if begun else brawl.order[beat, index(place)]
        sheet, body = brawl.sheets[who], brawl.bodies[who]
        if not body.blows:
            continue
        if not begun and (sheet.tactics == ABSORB or now < body.free_at):
            damage = landing.land(brawl, who, 0, body.blows, 0)
        else:
            reaction = start.reaction if begun else landing.choose(brawl, who, beat)
            made = len(start.averted) * begun
            damage, clean = landing.meet(brawl, who, reaction, start.averted, made, run)
            cost = start.cost if begun else sheet.cost[index(reaction)]
            body.free_at = max(body.free_at, now + blows.lockout_after(cost))
            if clean & sheet.riposte:
                brawl.ripostes[ripostes].attacker = who
                brawl.ripostes[ripostes].defender = landing.first_seen_sender(brawl, who)
                ripostes += 1
        body.blows, body.seen, body.bonus = 0, 0, NEVER_WEARS
        crowd.hurt(brawl.crowd, who, damage)
        hurt |= damage > 0
    if not now:
        _send_first_blows(brawl, start, True)
    for place in range(ripostes):
        riposte = brawl.ripostes[place]
        if members[riposte.attacker].up and members[riposte.defender].up:
            _attack(brawl, riposte.attacker, riposte.defender, run)
    return hurt


@routine
def _anyone_can_be_hurt(brawl: Brawl) -> bool:
    if brawl.period[0] < len(brawl.targets) - 1:
        return True
    for who in range(len(brawl.bodies)):
        for blow in brawl.blows[who, : brawl.bodies[who].blows]:
            if blow.damage > _lasting_dv(brawl, who):
                return True
        for other in range(len(brawl.bodies)):
            if _may_strike(brawl, who, other) and _hardest_blow(brawl, who) > _lasting_dv(
                brawl, other
            ):
                return True
    return False


@inline
def _may_strike(brawl: Brawl, who: int, other: int) -> bool:
    """Whether he could send a blow at `other`, by attack or riposte, while nobody is hurt."""
    sheet = brawl.sheets[who]
    if sheet.riposte and brawl.crowd.members[who].up and crowd.is_foe(brawl.crowd, who, other):
        return True
    return bool(sheet.has_beat[4] or sheet.has_beat[BEATS]) and crowd.may_attack(
        brawl.crowd, who, other
    )


@inline
def _hardest_blow(brawl: Brawl, who: int) -> int:
    capacity, hardest = brawl.bodies[who].weapon, 0
    highest = min(landing.target_of(brawl, who, ATTACK), 100)
    for whole in range(int(capacity == NEVER_WEARS), 1 + int(capacity > 0) if highest > 0 else 0):
        hardest = max(hardest, brawl.weapons[who, whole].damage[highest - 1])
    return hardest


@inline
def _lasting_dv(brawl: Brawl, who: int) -> int:
    """What his armor and cover will soak of every blow, for ever."""
    sheet, body = brawl.sheets[who], brawl.bodies[who]
    return int(
        sheet.armor_dv * (body.armor == NEVER_WEARS) + sheet.cover_dv * (body.cover == NEVER_WEARS)
    )
