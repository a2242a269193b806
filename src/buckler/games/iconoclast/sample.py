"""The kernel that samples Iconoclast fights of any size."""

from buckler.games import crowd
from buckler.games.crowd import GOES_ON
from buckler.games.iconoclast import blows, landing
from buckler.games.iconoclast.blows import BEATS, NEVER_WEARS
from buckler.games.iconoclast.tables import NO_BLOW, Brawl
from buckler.jit import expanded, inline, inline_rules, kernel, routine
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

inline_rules(blows.blow_bonus, blows.blow_damage, blows.is_reaction_beat, blows.lockout_after)


@kernel
def sample(brawl: Brawl, run: Run) -> None:
    for _ in range(run.fights):
        if run.stop[0]:
            return
        _reset(brawl)
        verdict, beat, rounds, quiet = GOES_ON, brawl.first_beat, 1, 0
        while verdict == GOES_ON:
            if not blows.is_reaction_beat(beat):
                _action_beat(brawl, beat, run)
            elif _reaction_beat(brawl, beat, run):
                quiet = 0
            if not brawl.counts[0].in_flight:
                verdict = crowd.verdict(brawl.crowd)
            for body in brawl.bodies:
                body.lockout, body.acted = max(0, body.lockout - 1), False
            beat += 1
            if beat > BEATS and verdict == GOES_ON:
                beat, quiet = 1, quiet + 1
                if quiet % QUIET_ROUNDS == 0 and not _anyone_can_be_hurt(brawl):
                    verdict = STALEMATE
                elif rounds == MOST_ROUNDS:
                    verdict = UNFINISHED
                else:
                    rounds += 1
        crowd.count_down(brawl.crowd, run.tally.down)
        record(run, verdict, rounds)


@expanded
def _reset(brawl: Brawl) -> None:
    crowd.muster(brawl.crowd)
    for who, body in enumerate(brawl.first_bodies):
        brawl.bodies[who] = body
    counts = brawl.counts[0]
    counts.in_flight, counts.free_blow, counts.made_blows = 0, NO_BLOW, 0
    for blow in brawl.first_blows:
        number = _new_blow(brawl, blow.next)
        brawl.blows[number] = blow
        brawl.blows[number].next = NO_BLOW


@inline
def _new_blow(brawl: Brawl, target: int) -> int:
    """Add a blank blow to the chain on its way to `target`, using a spent one if there is any."""
    counts, body = brawl.counts[0], brawl.bodies[target]
    number = int(counts.free_blow)
    if number == NO_BLOW:
        number = counts.made_blows
        counts.made_blows += 1
    else:
        counts.free_blow = brawl.blows[number].next
    if body.first_blow == NO_BLOW:
        body.first_blow = number
        counts.in_flight += 1
    else:
        brawl.blows[body.last_blow].next = number
    body.last_blow, brawl.blows[number].next = number, NO_BLOW
    return number


@inline
def _spend_blows(brawl: Brawl, who: int) -> None:
    counts, body = brawl.counts[0], brawl.bodies[who]
    brawl.blows[body.last_blow].next, counts.free_blow = counts.free_blow, body.first_blow
    body.first_blow = NO_BLOW
    counts.in_flight -= 1


@inline
def _attack(brawl: Brawl, who: int, target: int, run: Run) -> None:
    sheet, weapon = brawl.sheets[who], brawl.weapons[who, int(brawl.bodies[who].weapon > 0)]
    run.counts[ROLLS] += 1
    roll = 1 + below(run.stream, 100)
    damage = blows.blow_damage(roll, sheet.attack, weapon.multiplier, weapon.max_damage)
    if damage:
        blow = brawl.blows[_new_blow(brawl, target)]
        blow.sender, blow.damage, blow.unseen, blow.no_cover = who, damage, sheet.unseen, False
        blow.bonus = blows.blow_bonus(
            weapon.foe_defense, weapon.ranged, brawl.sheets[target].ranged_defense
        )


@expanded
def _action_beat(brawl: Brawl, beat: int, run: Run) -> None:
    if brawl.crowd.sides_up[0] < 2:
        return
    for who in brawl.order:
        body = brawl.bodies[who]
        if (
            brawl.sheets[who].has_beat[beat]
            and brawl.crowd.members[who].up
            and not (body.lockout or body.acted)
        ):
            _attack(brawl, who, crowd.take_foe(brawl.crowd, who, run.stream), run)


@inline
def _line_up(brawl: Brawl, beat: int, run: Run) -> int:
    """Put those on whom blows land in `reactors`, ties shuffled. Returns how many they are."""
    count = tie = 0
    for who in brawl.order:
        if brawl.bodies[who].first_blow != NO_BLOW and brawl.sheets[who].has_beat[beat]:
            if count and brawl.sheets[brawl.reactors[tie]].pa != brawl.sheets[who].pa:
                tie = count
            place = tie + below(run.stream, count - tie + 1)
            brawl.reactors[count], brawl.reactors[place] = brawl.reactors[place], who
            count += 1
    return count


@expanded
def _reaction_beat(brawl: Brawl, beat: int, run: Run) -> bool:
    """Returns whether anyone was hurt."""
    hurt, ripostes, members = False, 0, brawl.crowd.members
    for place in range(_line_up(brawl, beat, run)):
        who = brawl.reactors[place]
        reaction = landing.choose(brawl, who, beat)
        damage, clean = landing.meet(brawl, who, reaction, run)
        sheet, body = brawl.sheets[who], brawl.bodies[who]
        body.lockout = max(body.lockout, blows.lockout_after(sheet.cost[reaction]))
        if clean and sheet.riposte:
            brawl.ripostes[ripostes].attacker = who
            brawl.ripostes[ripostes].defender = landing.first_seen_sender(brawl, who)
            ripostes += 1
        _spend_blows(brawl, who)
        crowd.hurt(brawl.crowd, who, damage, 0)
        hurt |= damage > 0
    for riposte in brawl.ripostes[:ripostes]:
        if members[riposte.attacker].up and members[riposte.defender].up:
            _attack(brawl, riposte.attacker, riposte.defender, run)
    return hurt


@routine
def _anyone_can_be_hurt(brawl: Brawl) -> bool:
    for who in range(len(brawl.bodies)):
        number = brawl.bodies[who].first_blow
        while number != NO_BLOW:
            if brawl.blows[number].damage > _lasting_dv(brawl, who):
                return True
            number = brawl.blows[number].next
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
    capacity, target, hardest = brawl.bodies[who].weapon, brawl.sheets[who].attack, 0
    for whole in range(int(capacity == NEVER_WEARS), 1 + int(capacity > 0)):
        weapon, roll = brawl.weapons[who, whole], min(max(target, 1), 100)
        hardest = max(
            hardest, blows.blow_damage(roll, target, weapon.multiplier, weapon.max_damage)
        )
    return hardest


@inline
def _lasting_dv(brawl: Brawl, who: int) -> int:
    """What his armor and cover will soak of every blow, for ever."""
    sheet, body = brawl.sheets[who], brawl.bodies[who]
    return int(
        sheet.armor_dv * (body.armor == NEVER_WEARS) + sheet.cover_dv * (body.cover == NEVER_WEARS)
    )
