"""A duel under the matrix Block, as a Markov chain for icepool. Both carry shields and swords."""

from functools import cache

import icepool
from d20_loop import FIXED, LEVELS, TIMES

MAIN, MAIN_DROPPED, BROKEN, DAGGER, DAGGER_DROPPED, UNARMED = range(6)
FIT, STUNNED, FELLED = range(3)
REGAINS = {MAIN_DROPPED: MAIN, BROKEN: DAGGER, DAGGER_DROPPED: DAGGER}


@cache
def level(dx):
    def grade(*faces):
        succeeds, critical = sum(faces) <= max(5, min(dx, 15)), len(set(faces)) < 3
        return (0 if critical else 1) if succeeds else (3 if critical else 2)

    return icepool.map(grade, icepool.d6, icepool.d6, icepool.d6)


def damage_die(notation):
    number, _, rest = notation.partition("d6")
    return int(number) @ icepool.d6 + int(rest or 0)


class Duel:
    """A state is who has acted, then each fighter's health, weapon and condition."""

    def __init__(self, fight):
        self.rules, self.sheets = fight["rules"], fight["fighters"]
        self.start = (-1, *((sheet["st"], MAIN, FIT) for sheet in self.sheets))
        self.exchange = cache(self.exchange)

    def gear(self, who):
        sheet = self.sheets[who]
        armor = self.rules["armor"].get(sheet["armor"], {"dx": 0, "stops": 0})
        return armor, self.rules["shields"][sheet["shield"]]

    def dx(self, who, body, use):
        armor, shield = self.gear(who)
        penalty = 2 * (body[2] != FIT) + 3 * (body[0] <= 3)
        return self.sheets[who]["dx"] + armor["dx"] + shield[use] - penalty

    def exchange(self, who, weapon, attack, defense):
        """A die of (fumble, damage). Without a `defense` DX the foe is prone."""
        if defense is None:
            outcomes = (3 @ icepool.d6).map(
                lambda n: FIXED.get(n, "hit" if n <= attack + 4 else "miss")
            )
        else:
            matrix = self.rules["matrix"]
            outcomes = icepool.map(lambda a, d: matrix[LEVELS[a]][d], level(attack), level(defense))
        name = {MAIN: self.sheets[who]["weapon"], DAGGER: "dagger"}.get(weapon)
        dice = damage_die(self.rules["weapons"][name]["damage"] if name else "1d6-3")
        stops = self.gear(1 - who)[0]["stops"]

        def effect(outcome):
            if outcome in TIMES:
                return dice.map(lambda n: (0, max(0, max(0, n) * TIMES[outcome] - stops)))
            return {"drop": 1, "break": 2}.get(outcome, 0) * bool(name), 0

        return outcomes.map(effect, star=False).simplify()

    def act(self, state, who):
        acted, *bodies = state
        (health, weapon, condition), foe = bodies[who], bodies[1 - who]

        def after(weapon, damage):
            hurt = FELLED if damage >= 8 else max(foe[2], STUNNED if damage >= 5 else FIT)
            pair = [(health, weapon, FIT), (foe[0] - damage, foe[1], hurt)]
            if damage >= foe[0]:
                return (2 + who, (0, 0, 0), (0, 0, 0))
            return (who if acted < 0 and damage < 8 else -1, *(pair[::-1] if who else pair))

        if condition == FELLED or weapon in REGAINS:
            return after(weapon if condition == FELLED else REGAINS[weapon], 0)
        defense = None if foe[2] == FELLED else self.dx(1 - who, foe, "defense")
        die = self.exchange(who, weapon, self.dx(who, bodies[who], "attack"), defense)
        return die.map(lambda fumble, damage: after(weapon + fumble, damage), star=True)

    def turn(self, state):
        if state[0] >= 2:
            return state
        if state[0] >= 0:
            return self.act(state, 1 - state[0])
        lead = self.dx(0, state[1], "attack") - self.dx(1, state[2], "attack")
        return icepool.Die([self.act(state, who) for who in (0, 1) if lead * (1 - 2 * who) >= 0])

    def round(self, state):
        first = icepool.Die([self.turn(state)])
        return first.map(lambda it: self.turn(it) if it[0] in (0, 1) else it, star=False)


def ended_within(fight, rounds):
    duel = Duel(fight)
    states = icepool.Die([duel.start]).map(duel.round, star=False, repeat=rounds)
    return float(states.map(lambda state: state[0] >= 2, star=False).probability(True))


def win_chance(fight):
    duel = Duel(fight)
    states = icepool.Die([duel.start]).map(duel.turn, star=False, repeat="inf")
    return float(states.map(lambda state: state[0] == 2, star=False).probability(True))
