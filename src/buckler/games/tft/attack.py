"""One attack in play, from its declaration to the damage."""

from buckler.dice import Throw
from buckler.engine import targeting
from buckler.engine.play import Decision, Event, Roll, Word, plain_event, roll_event, total, working
from buckler.games.tft import conditions
from buckler.games.tft.exchange import (
    MULTIPLIERS,
    Level,
    damage_through,
    procedure,
    stock_dice,
    stock_outcome,
)
from buckler.games.tft.schema import Outcome
from buckler.games.tft.stance import (
    Action,
    after_action,
    after_fumble,
    after_wound,
    arms,
    weapon_name,
)
from buckler.games.tft.state import (
    Attack,
    State,
    attack_goal,
    can_block,
    can_defend,
    charging,
    damage_dice,
    defended,
    defense_goal,
    stops,
)

_OUTCOMES: dict[Outcome, str] = {
    "miss": "{attacker} misses.",
    "block": "The attack is blocked.",
    "hit": "{attacker} hits.",
    "double": "{attacker} hits for double damage.",
    "triple": "{attacker} hits for triple damage.",
    "drop": "{attacker} drops the {weapon}.",
    "break": "{attacker} breaks the {weapon}.",
}


def end_turn(state: State, fighter: int, action: Action, outcome: Outcome = "miss") -> State:
    """The state once a fighter has spent his action."""
    body = state.bodies[fighter]
    stance = after_action(
        arms(state.fight.rules, state.fight.fighters[fighter]), body.stance, action
    )
    state = state.with_body(
        fighter, body._replace(stance=after_fumble(stance, outcome), acted=True)
    )
    return state._replace(actor=None, attack=None, check=None)


def declare(state: State, attacker: int, defender: int, word: Word, log: list[Event]) -> State:
    body = state.bodies[attacker]
    weapon = weapon_name(state.fight.fighters[attacker], body.stance.hand)
    verb = "charges" if charging(state, attacker) else "attacks"
    manner = "" if word.facing == "front" else f" from the {word.facing}"
    manner += ", unseen" * word.unseen + ", past any shield" * word.no_cover
    text = f"{state.name(attacker)} {verb} {state.name(defender)} ({weapon}){manner}."
    log.append(plain_event("attack", text, attacker, defender))
    state = state.with_body(
        attacker, body._replace(foe=targeting.kept_foe(state, attacker, defender))
    )
    return state._replace(attack=opening(state, Attack(attacker, defender, word)))


def opening(state: State, attack: Attack) -> Attack:
    """An attack for which nothing has been rolled, at the first thing that it waits for."""
    if not state.bodies[attack.defender].acted and can_defend(state, attack):
        return attack._replace(stage="defend")
    if state.fight.rules.defense == "simple-block" and can_block(state, attack):
        return attack._replace(stage="defense")
    return attack._replace(stage="attack")


def resume(state: State, attack: Attack, log: list[Event]) -> State:
    """Carry on an attack after the referee has changed what its defender can do."""
    if attack.stage == "damage" or attack.guard is not None:
        return state
    if attack.level is None:
        # In the base game, an attack that waits for its roll is past the choice to Defend.
        chosen = attack.stage == "attack" and state.fight.rules.defense == "stock"
        return state if chosen else state._replace(attack=opening(state, attack))
    if can_block(state, attack):
        return state
    if _by_matrix(state, attack):
        return _read_matrix(state, attack, attack.level, None, log)
    text = f"{state.name(attack.defender)} can no longer block, so the attack is rolled anew."
    log.append(plain_event("called-off", text, attack.defender, attack.attacker))
    return state._replace(attack=attack._replace(stage="attack", level=None))


def prompt(state: State, attack: Attack) -> Decision | Roll:
    attacker, defender = attack.attacker, attack.defender
    rules = procedure(state.fight.rules)
    if attack.stage == "defend":
        return Decision(defender, "defend", ("defend", "take"), attacker)
    if attack.stage == "damage":
        return Roll(attacker, "damage", damage_dice(state, attack), defender)
    if attack.stage == "defense":
        alike = rules.grading.alike if rules.defense == "matrix" else 0
        goal = total(defense_goal(state, attack))
        return Roll(defender, "defense", rules.grading.dice, attacker, goal, alike)
    goal = total(attack_goal(state, attack))
    if _by_matrix(state, attack):
        return Roll(attacker, "attack", rules.grading.dice, defender, goal, rules.grading.alike)
    return Roll(attacker, "attack", stock_dice(defended(state, attack)), defender, goal)


def choose(state: State, attack: Attack, option: str, log: list[Event]) -> State:
    """The defender Defends, which is his action, or takes the attack."""
    if option == "defend":
        defender = attack.defender
        log.append(plain_event("defend", f"{state.name(defender)} Defends.", defender))
        state = end_turn(state, defender, "wait")
        state = state.with_body(defender, state.bodies[defender]._replace(defending=True))
    return state._replace(attack=attack._replace(stage="attack"))


def roll(state: State, attack: Attack, throw: Throw, modifier: int, log: list[Event]) -> State:
    step = {"attack": _roll_attack, "defense": _roll_defense, "damage": _roll_damage}
    return step[attack.stage](state, attack, throw, modifier, log)


def wound(state: State, fighter: int, damage: int, log: list[Event]) -> State:
    """Take damage that has got through: it may stun him, fell him or put him down."""
    sheet, body = state.fight.fighters[fighter], state.bodies[fighter]
    stuns = conditions.first_reaches(body.taken, damage, sheet.stun_at)
    fells = conditions.first_reaches(body.taken, damage, sheet.fall_at)
    body = body._replace(
        health=body.health - damage,
        taken=body.taken + damage,
        stance=after_wound(body.stance, stuns, fells),
        acted=body.acted or fells,
    )
    state = state.with_body(fighter, body)
    if not state.up(fighter):
        log.append(plain_event("down", f"{sheet.name} is down.", fighter))
        return state
    if stuns:
        log.append(plain_event("stunned", f"{sheet.name} is stunned.", fighter))
    if fells:
        log.append(plain_event("prone", f"{sheet.name} falls prone.", fighter))
    return state


def _by_matrix(state: State, attack: Attack) -> bool:
    rules = procedure(state.fight.rules)
    return rules.defense == "matrix" and (
        rules.column(None) is not None or can_block(state, attack)
    )


def _roll_attack(
    state: State, attack: Attack, throw: Throw, modifier: int, log: list[Event]
) -> State:
    rules, kind = procedure(state.fight.rules), state.held(attack.attacker).kind
    terms = [*attack_goal(state, attack), ("modifier", modifier)]
    text = f"{state.name(attack.attacker)} rolls {throw} to attack, against {working(terms)}"
    if not _by_matrix(state, attack):
        log.append(roll_event(f"{text}.", attack.attacker, attack.defender))
        dice = stock_dice(defended(state, attack))
        outcome = stock_outcome(dice, throw.total, total(terms), kind == "natural")
        return _land(state, attack, outcome, log)
    level = rules.grading.level(throw, total(terms))
    data = {"attack": level.short}
    log.append(roll_event(f"{text}: {level.words}.", attack.attacker, attack.defender, data))
    if can_block(state, attack):
        return state._replace(attack=attack._replace(stage="defense", level=level))
    return _read_matrix(state, attack, level, None, log)


def _roll_defense(
    state: State, attack: Attack, throw: Throw, modifier: int, log: list[Event]
) -> State:
    rules, body = procedure(state.fight.rules), state.bodies[attack.defender]
    terms = [*defense_goal(state, attack), ("modifier", modifier)]
    guard = rules.grading.level(throw, total(terms))
    if attack.level is None:
        guard = Level.SUCCESS if guard.succeeds else Level.FAILURE
    text = f"{state.name(attack.defender)} rolls {throw} to block, against {working(terms)}"
    log.append(roll_event(f"{text}: {guard.words}.", attack.defender, attack.attacker))
    state = state.with_body(attack.defender, body._replace(blocks=body.blocks + 1))
    if attack.level is not None:
        return _read_matrix(state, attack, attack.level, guard, log)
    if rules.stops_attack(guard):
        return _land(state, attack, "block", log)
    return state._replace(attack=attack._replace(stage="attack", guard=guard))


def _read_matrix(
    state: State, attack: Attack, level: Level, guard: Level | None, log: list[Event]
) -> State:
    rules = procedure(state.fight.rules)
    column = rules.column(guard)
    assert column is not None
    outcome = rules.cell(level, column, state.held(attack.attacker).kind)
    written = rules.matrix[level][column]
    text = f"Matrix, {level.short} against {column.short}: {written}"
    text += "." if written == outcome else ", which is a block for this weapon."
    data = {"attack": level.short, "defense": column.short, "outcome": outcome}
    log.append(Event("cell", (attack.attacker, attack.defender), text, "", data))
    return _land(state, attack._replace(level=level, guard=column), outcome, log)


def _land(state: State, attack: Attack, outcome: Outcome, log: list[Event]) -> State:
    sheet = state.fight.fighters[attack.attacker]
    weapon = weapon_name(sheet, state.bodies[attack.attacker].stance.hand)
    text = _OUTCOMES[outcome].format(attacker=sheet.name, weapon=weapon)
    log.append(plain_event(outcome, text, attack.attacker, attack.defender))
    if outcome in MULTIPLIERS:
        return state._replace(attack=attack._replace(stage="damage", outcome=outcome))
    return end_turn(state, attack.attacker, "attack", outcome)


def _roll_damage(
    state: State, attack: Attack, throw: Throw, modifier: int, log: list[Event]
) -> State:
    assert attack.outcome is not None
    dice, multiplier = damage_dice(state, attack), MULTIPLIERS[attack.outcome]
    layers, name = stops(state, attack), state.name(attack.defender)
    damage = damage_through(throw.total + dice.add + modifier, multiplier, total(layers))
    parts = [f"Damage {dice}: {throw}"]
    parts += [f"{amount:+}" for amount in (dice.add, modifier) if amount]
    parts += [f"times {multiplier}"] * (multiplier > 1)
    parts += [f"{layer} stops {amount}" for layer, amount in layers if amount]
    health = state.bodies[attack.defender].health
    own = f"{name} takes {damage}: health {health} to {health - damage}."
    seen = f"{name} is wounded." if damage else f"{name} is unhurt."
    who = (attack.defender, attack.attacker)
    log.append(Event("damage", who, f"{', '.join(parts)}. {own}", seen, {"damage": damage}, own))
    return wound(end_turn(state, attack.attacker, "attack"), attack.defender, damage, log)
