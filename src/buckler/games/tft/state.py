"""A moment of a TFT fight, and the numbers that follow from it."""

from typing import Literal, NamedTuple

from buckler.dice import Dice
from buckler.engine.play import NO_WORD, Check, Modifier, Term, Word, modifier_terms
from buckler.engine.schema import Fight
from buckler.games.tft import conditions
from buckler.games.tft.exchange import Level
from buckler.games.tft.schema import Fighter, Outcome, Rules, Weapon
from buckler.games.tft.stance import Stance, first_stance, weapons


class Body(NamedTuple):
    """What the fight has done to a fighter. From `acted` to `blocks`, in this round."""

    health: int
    stance: Stance
    acted: bool = False
    defending: bool = False
    taken: int = 0
    blocks: int = 0
    foe: int | None = None
    gone: bool = False


class Attack(NamedTuple):
    """An attack under way, and what it waits for. `level` and `guard` are the two rolls."""

    attacker: int
    defender: int
    word: Word = NO_WORD
    stage: Literal["defend", "attack", "defense", "damage"] = "attack"
    level: Level | None = None
    guard: Level | None = None
    outcome: Outcome | None = None


class State(NamedTuple):
    """`actor` is set only when a lot or the referee has said who acts now."""

    fight: Fight[Rules, Fighter]
    bodies: tuple[Body, ...]
    round: int = 1
    actor: int | None = None
    attack: Attack | None = None
    check: Check | None = None
    modifiers: tuple[Modifier, ...] = ()

    def up(self, fighter: int) -> bool:
        body = self.bodies[fighter]
        return body.health > self.fight.rules.options.out_at and not body.gone

    def name(self, fighter: int) -> str:
        return self.fight.fighters[fighter].name

    def held(self, fighter: int) -> Weapon:
        hand = self.bodies[fighter].stance.hand
        return weapons(self.fight.rules, self.fight.fighters[fighter])[hand]

    def with_body(self, fighter: int, body: Body) -> "State":
        return self._replace(bodies=(*self.bodies[:fighter], body, *self.bodies[fighter + 1 :]))


def fresh_body(rules: Rules, fighter: Fighter) -> Body:
    return Body(fighter.st - fighter.hits, first_stance(rules, fighter))


def first_state(fight: Fight[Rules, Fighter]) -> State:
    return State(fight, tuple(fresh_body(fight.rules, each) for each in fight.fighters))


def own_dx(state: State, fighter: int) -> list[Term]:
    sheet, body = state.fight.fighters[fighter], state.bodies[fighter]
    armor = state.fight.rules.armor.get(sheet.armor)
    return [
        ("DX", sheet.dx),
        (sheet.armor, armor.dx if armor else 0),
        ("stunned", conditions.stun_penalty(body.stance.stunned)),
        ("low health", conditions.wound_penalty(body.health)),
    ]


def attack_dx(state: State, fighter: int) -> list[Term]:
    """Attack DX as it sets the order of play."""
    name = state.fight.fighters[fighter].shield
    shield = state.fight.rules.shields.get(name)
    return [*own_dx(state, fighter), (f"{name} shield", shield.attack if shield else 0)]


def charging(state: State, fighter: int) -> bool:
    charge, pole = state.fight.fighters[fighter].charge, state.held(fighter).kind == "pole"
    return conditions.charging(charge, pole, state.round, state.fight.approach)


def attack_goal(state: State, attack: Attack) -> list[Term]:
    """The DX that an attack is rolled against."""
    prone, facing = state.bodies[attack.defender].stance.prone, attack.word.facing
    position = conditions.position_bonus(prone, facing == "side", facing == "rear")
    return [
        *attack_dx(state, attack.attacker),
        ("bonus", state.fight.fighters[attack.attacker].attack_bonus),
        ("foe prone" if prone else f"from the {facing}", position),
        *modifier_terms(state.modifiers, attack.attacker, "attack"),
        ("modifier", attack.word.modifier),
    ]


def defense_goal(state: State, attack: Attack) -> list[Term]:
    """The DX that a block is rolled against."""
    rules, sheet = state.fight.rules, state.fight.fighters[attack.defender]
    shielded = _shielded(state, attack)
    shield = rules.shields[sheet.shield].defense if shielded else 0
    guard = conditions.guard_bonus(shielded, shield, rules.options.parry_dx)
    return [
        *own_dx(state, attack.defender),
        (f"{sheet.shield} shield" if shielded else "parry", guard),
        ("bonus", sheet.defense_bonus),
        ("earlier blocks", rules.options.repeat_block * state.bodies[attack.defender].blocks),
        *modifier_terms(state.modifiers, attack.defender, "defense"),
    ]


def check_goal(state: State, check: Check) -> list[Term]:
    named = modifier_terms(state.modifiers, check.fighter, "check")
    return [*own_dx(state, check.fighter), *named, ("modifier", check.word.modifier)]


def can_block(state: State, attack: Attack) -> bool:
    rules, body = state.fight.rules, state.bodies[attack.defender]
    if rules.defense == "stock" or attack.word.unseen:
        return False
    limit = rules.options.blocks_per_round
    return conditions.can_block(
        body.stance.prone,
        attack.word.facing == "rear",
        _shielded(state, attack),
        rules.parries(state.held(attack.defender)),
        state.held(attack.attacker).kind == "ranged",
        (conditions.NO_LIMIT if limit is None else limit) - body.blocks,
    )


def can_defend(state: State, attack: Attack) -> bool:
    """Whether Defend would count against this attack."""
    if state.fight.rules.defense != "stock" or attack.word.unseen:
        return False
    return conditions.can_defend(
        state.bodies[attack.defender].stance.prone,
        attack.word.facing == "rear",
        state.held(attack.defender).melee,
        state.held(attack.attacker).kind == "ranged",
    )


def defended(state: State, attack: Attack) -> bool:
    return state.bodies[attack.defender].defending and can_defend(state, attack)


def damage_dice(state: State, attack: Attack) -> Dice:
    dice = state.held(attack.attacker).damage
    number = dice.number + charging(state, attack.attacker) + attack.word.extra_dice
    return Dice(number, dice.sides, dice.add + state.fight.fighters[attack.attacker].damage_bonus)


def protection(state: State, fighter: int, shielded: bool = False) -> list[Term]:
    """What stops damage to a fighter."""
    rules, sheet = state.fight.rules, state.fight.fighters[fighter]
    armor = rules.armor.get(sheet.armor)
    return [
        (sheet.armor, armor.stops if armor else 0),
        (f"{sheet.shield} shield", rules.shields[sheet.shield].stops if shielded else 0),
        ("hide", sheet.stops),
    ]


def stops(state: State, attack: Attack) -> list[Term]:
    return protection(state, attack.defender, _shielded(state, attack))


def _shielded(state: State, attack: Attack) -> bool:
    has_shield = state.fight.fighters[attack.defender].shield in state.fight.rules.shields
    return conditions.shield_counts(
        has_shield and not attack.word.no_cover,
        state.bodies[attack.defender].stance.prone,
        attack.word.facing == "front",
    )
