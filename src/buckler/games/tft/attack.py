"""One attack in play, from its declaration to its effects."""

from typing import NamedTuple

from buckler.dice import Dice, Throw
from buckler.engine import targeting
from buckler.engine.play import (
    Decision,
    Event,
    Roll,
    Term,
    Word,
    plain_event,
    roll_event,
    total,
    working,
)
from buckler.games.tft import defenses
from buckler.games.tft.actions import after_action
from buckler.games.tft.body import Change, weapon_name
from buckler.games.tft.combatant import Threat
from buckler.games.tft.effects import (
    DEFENDER,
    EFFECTS,
    Effect,
    Effects,
    damage_through,
    first_reaches,
    thresholds,
)
from buckler.games.tft.exchange import DEFEND, Exchange, Grading, Level, procedure
from buckler.games.tft.state import (
    Attack,
    State,
    attack_goal,
    defense,
    defense_goal,
    exchange_of,
    threat,
)


class Wound(NamedTuple):
    """An effect that deals damage, with its numbers."""

    effect: Effect
    dealer: int
    victim: int
    dice: Dice
    stops: list[Term]


def end_turn(state: State, fighter: int, action: str) -> State:
    """The state once a fighter has spent his action."""
    it = state.combatant(fighter)
    state = state.with_body(fighter, after_action(it.arms, it.body, action))
    return state._replace(actor=None, attack=None, check=None)


def declare(state: State, attacker: int, defender: int, word: Word, log: list[Event]) -> State:
    it = state.combatant(attacker)
    verb, weapon = "charges" if it.charging else "attacks", weapon_name(it.sheet, it.body)
    manner = "" if word.facing == "front" else f" from the {word.facing}"
    manner += ", unseen" * word.unseen + ", past any shield" * word.no_cover
    text = f"{it.sheet.name} {verb} {state.name(defender)} ({weapon}){manner}."
    log.append(plain_event("attack", text, attacker, defender))
    foe = targeting.kept_foe(state, attacker, defender)
    state = state.with_body(attacker, it.body._replace(foe=foe))
    return state._replace(attack=_opening(state, Attack(attacker, defender, word)))


def choices(state: State, attack: Attack) -> tuple[str, ...]:
    return defenses.choices(state.combatant(attack.defender), threat(state, attack))


def resume(state: State, attack: Attack, log: list[Event]) -> State:
    """Carry on an attack after the referee has changed what its defender can do."""
    if attack.stage == "damage" or attack.guard is not None:
        return state
    if attack.level is None:
        # An attack that waits for its roll is past the defender's choice.
        chosen = attack.stage == "attack" and choices(state, attack)
        return state if chosen else state._replace(attack=_opening(state, attack))
    rolls = exchange_of(state, attack)
    if rolls.defense:
        return state
    if isinstance(rolls.attack, Grading):
        return _look_up(state, attack, rolls, log)
    text = f"{state.name(attack.defender)} can no longer block, so the attack is rolled anew."
    log.append(plain_event("called-off", text, attack.defender, attack.attacker))
    return state._replace(attack=attack._replace(stage="attack", level=None))


def prompt(state: State, attack: Attack) -> Decision | Roll:
    attacker, defender = attack.attacker, attack.defender
    if attack.stage == "defend":
        return Decision(defender, "defend", choices(state, attack), attacker)
    if attack.stage == "damage":
        due = wounds(state, attack)[len(attack.wounds)]
        return Roll(due.dealer, "damage", due.dice, due.victim)
    rolls = exchange_of(state, attack)
    if attack.stage == "defense" and rolls.defense:
        goal = total(defense_goal(state, attack))
        return Roll(defender, "defense", rolls.defense.dice, attacker, goal, rolls.defense.alike)
    goal = total(attack_goal(state, attack))
    return Roll(attacker, "attack", rolls.attack.dice, defender, goal, rolls.attack.alike)


def choose(state: State, attack: Attack, option: str, log: list[Event]) -> State:
    defender = attack.defender
    if option == DEFEND:
        log.append(plain_event("defend", f"{state.name(defender)} Defends.", defender))
    state = _changed(state, defender, defenses.DECLARING[option])
    return state._replace(attack=attack._replace(stage="attack"))


def roll(state: State, attack: Attack, throw: Throw, modifier: int, log: list[Event]) -> State:
    if attack.stage == "damage":
        return _roll_damage(state, attack, throw, modifier, log)
    rolls, who = exchange_of(state, attack), (attack.attacker, attack.defender)
    if attack.stage == "defense" and rolls.defense:
        terms = [*defense_goal(state, attack), ("modifier", modifier)]
        guard = rolls.defense.read(throw.total, rolls.defense.critical(throw), total(terms))
        text = f"{state.name(who[1])} rolls {throw} to block, against {working(terms)}"
        log.append(roll_event(f"{text}: {guard.words}.", *who[::-1]))
        state = _changed(state, who[1], defenses.USING[defense(state, attack)])
        attack = attack._replace(guard=guard)
        if attack.level is None:
            if effects := rolls.settled_by(guard):
                return _land(state, attack, effects, log)
            return state._replace(attack=attack._replace(stage="attack"))
        return _look_up(state, attack, rolls, log)
    terms = [*attack_goal(state, attack), ("modifier", modifier)]
    level = rolls.attack.read(throw.total, rolls.attack.critical(throw), total(terms))
    text = f"{state.name(who[0])} rolls {throw} to attack, against {working(terms)}"
    if isinstance(level, Level):
        log.append(roll_event(f"{text}: {level.words}.", *who, {"attack": level.short}))
    else:
        log.append(roll_event(f"{text}.", *who))
    if rolls.defense and attack.guard is None:
        return state._replace(attack=attack._replace(stage="defense", level=level))
    return _look_up(state, attack._replace(level=level), rolls, log)


def wounds(state: State, attack: Attack) -> list[Wound]:
    """The wounds among an attack's effects. All are rolled before any effect happens."""
    found = []
    for effect in filter(lambda it: it.times, map(EFFECTS.__getitem__, attack.effects)):
        who = (attack.attacker, attack.defender)
        dealer, victim = who[1 - effect.on], who[effect.on]
        dice, met = state.combatant(dealer).damage_dice(), threat(state, attack)
        if effect.on == DEFENDER:
            dice = dice._replace(number=dice.number + attack.word.extra_dice)
        else:
            dice, met = state.combatant(dealer).countering().damage_dice(), Threat()
        found.append(Wound(effect, dealer, victim, dice, state.combatant(victim).stops(met)))
    return found


def wound(state: State, fighter: int, damage: int, log: list[Event]) -> State:
    """Take damage that has got through: it may stun him, fell him or put him down."""
    it, was_up = state.combatant(fighter), state.up(fighter)
    reached = [at for at in thresholds(it.sheet) if first_reaches(it.body.taken, damage, at.damage)]
    body = it.body._replace(health=it.body.health - damage, taken=it.body.taken + damage)
    for at in reached:
        body = at.change(it.arms, body)
    state, name = state.with_body(fighter, body), it.sheet.name
    if state.up(fighter):
        log += [plain_event(at.kind, at.text.format(name=name), fighter) for at in reached]
    elif was_up:
        log.append(plain_event("down", f"{name} is down.", fighter))
    return state


def _changed(state: State, fighter: int, change: Change) -> State:
    it = state.combatant(fighter)
    return state.with_body(fighter, change(it.arms, it.body))


def _opening(state: State, attack: Attack) -> Attack:
    """An attack for which nothing has been rolled, at the first thing that it waits for."""
    if choices(state, attack):
        return attack._replace(stage="defend")
    first = exchange_of(state, attack).defense_first
    return attack._replace(stage="defense" if first else "attack")


def _look_up(state: State, attack: Attack, rolls: Exchange, log: list[Event]) -> State:
    assert attack.level is not None
    effects = rolls.effects(attack.level, attack.guard)
    if not isinstance(rolls.attack, Grading):
        return _land(state, attack._replace(level=None), effects, log)
    level, column = Level(attack.level), Level.FAILURE if attack.guard is None else attack.guard
    written, outcome = procedure(state.fight.rules).matrix[level][column], ", ".join(effects)
    text = f"Matrix, {level.short} against {column.short}: {written}"
    text += "." if written == outcome else f", which is a {outcome} for this weapon."
    data = {"attack": level.short, "defense": column.short, "outcome": outcome}
    log.append(Event("cell", (attack.attacker, attack.defender), text, "", data))
    return _land(state, attack._replace(guard=column), effects, log)


def _land(state: State, attack: Attack, effects: Effects, log: list[Event]) -> State:
    it, who = state.combatant(attack.attacker), (attack.attacker, attack.defender)
    names = {"attacker": it.sheet.name, "defender": state.name(attack.defender)}
    for name in effects:
        text = EFFECTS[name].text.format(**names, weapon=weapon_name(it.sheet, it.body))
        log.append(plain_event(name, text, *who))
    return _go_on(state, attack._replace(stage="damage", effects=effects), log)


def _roll_damage(
    state: State, attack: Attack, throw: Throw, modifier: int, log: list[Event]
) -> State:
    all_due = wounds(state, attack)
    effect, dealer, victim, dice, layers = all_due[len(attack.wounds)]
    damage = damage_through(effect.damage(throw.total + dice.add + modifier), total(layers))
    parts = [f"Damage {dice}: {throw}"]
    parts += [f"{amount:+}" for amount in (dice.add, modifier) if amount]
    parts += [f"times {effect.times}"] * (effect.times > 1)
    parts += [f"{layer} stops {amount}" for layer, amount in layers if amount]
    earlier = sum(
        it for due, it in zip(all_due, attack.wounds, strict=False) if due.victim == victim
    )
    name, health = state.name(victim), state.bodies[victim].health - earlier
    own = f"{name} takes {damage}: health {health} to {health - damage}."
    seen = f"{name} is wounded." if damage else f"{name} is unhurt."
    text = f"{', '.join(parts)}. {own}"
    log.append(Event("damage", (victim, dealer), text, seen, {"damage": damage}, own))
    return _go_on(state, attack._replace(wounds=(*attack.wounds, damage)), log)


def _go_on(state: State, attack: Attack, log: list[Event]) -> State:
    """Wait for the next damage roll or, when all are made, let the effects happen."""
    effects = [EFFECTS[name] for name in attack.effects]
    if len(attack.wounds) < sum(bool(effect.times) for effect in effects):
        return state._replace(attack=attack)
    state, damages = end_turn(state, attack.attacker, "attack"), iter(attack.wounds)
    for effect in effects:
        who = (attack.attacker, attack.defender)[effect.on]
        if effect.change:
            state = _changed(state, who, effect.change)
        if effect.times:
            state = wound(state, who, next(damages), log)
    return state
