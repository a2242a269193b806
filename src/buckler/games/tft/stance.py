"""Where a fighter's weapons are and how he stands, and what each action does to that."""

from typing import Literal, NamedTuple

from buckler.dice import Dice
from buckler.games.tft.schema import Fighter, Outcome, Rules, Weapon

Place = Literal["held", "ground", "stowed", "gone"]
Action = Literal["stand", "pick-up", "draw", "switch", "reload", "attack", "wait", "other"]

MAIN, BACKUP, HANDS = range(3)
EMPTY_HANDS = Weapon.model_construct(damage=Dice(1, 6, -3), kind="natural")


class Stance(NamedTuple):
    main: Place = "held"
    backup: Place = "stowed"
    main_reload: int = 0
    backup_reload: int = 0
    stunned: bool = False
    prone: bool = False

    @property
    def hand(self) -> int:
        """What he would strike with: MAIN, BACKUP or HANDS."""
        return MAIN if self.main == "held" else BACKUP if self.backup == "held" else HANDS

    @property
    def reload(self) -> int:
        """The steps of reloading that the held weapon needs."""
        return (self.main_reload, self.backup_reload, 0)[self.hand]


class Arms(NamedTuple):
    """All that the actions need to know of a fighter's gear, by hand."""

    ranged: tuple[bool, ...]
    natural: tuple[bool, ...]
    reload: tuple[int, ...]
    switch: bool


def weapons(rules: Rules, fighter: Fighter) -> tuple[Weapon, Weapon, Weapon]:
    """His weapons by hand. Empty hands stand in for one that he lacks."""
    known = rules.weapons
    return (
        known.get(fighter.weapon, EMPTY_HANDS),
        known.get(fighter.backup, EMPTY_HANDS),
        EMPTY_HANDS,
    )


def weapon_name(fighter: Fighter, hand: int) -> str:
    return (fighter.weapon, fighter.backup, "bare hands")[hand]


def arms(rules: Rules, fighter: Fighter) -> Arms:
    held = weapons(rules, fighter)
    return Arms(
        tuple(weapon.kind == "ranged" for weapon in held),
        tuple(weapon.kind == "natural" for weapon in held),
        tuple(weapon.reload for weapon in held),
        fighter.switch,
    )


def first_stance(rules: Rules, fighter: Fighter) -> Stance:
    return Stance(
        "held" if fighter.weapon in rules.weapons else "gone",
        "stowed" if fighter.backup in rules.weapons else "gone",
    )


def allowed_actions(arms: Arms, stance: Stance, approaching: bool) -> list[Action]:
    """The actions open to him besides `wait` and `other`, in the order that `standard` tries."""
    if stance.prone:
        return ["stand"]
    hand, stowed = stance.hand, stance.backup == "stowed"
    conditions: tuple[tuple[Action, bool], ...] = (
        ("pick-up", hand == HANDS and "ground" in (stance.main, stance.backup)),
        ("draw", hand == HANDS and stowed),
        ("switch", arms.switch and arms.ranged[hand] and stowed and not approaching),
        ("reload", stance.reload > 0),
        ("attack", stance.reload == 0 and (arms.ranged[hand] or not approaching)),
    )
    return [action for action, allowed in conditions if allowed]


def after_action(arms: Arms, stance: Stance, action: Action) -> Stance:
    """His stance once he has acted, which ends a stun. An attack's fumble comes on top."""
    stance = stance._replace(stunned=False) if stance.stunned else stance
    match action:
        case "stand":
            return stance._replace(prone=False)
        case "pick-up" if stance.main == "ground":
            return stance._replace(main="held")
        case "pick-up" | "draw":
            return stance._replace(backup="held")
        case "switch":
            return stance._replace(main="gone", main_reload=0, backup="held")
        case "reload":
            return _with_weapon(stance, "held", stance.reload - 1)
        case "attack" if arms.reload[stance.hand]:
            return _with_weapon(stance, "held", arms.reload[stance.hand])
    return stance


def after_fumble(stance: Stance, outcome: Outcome) -> Stance:
    if outcome == "drop":
        return _with_weapon(stance, "ground", stance.reload)
    return _with_weapon(stance, "gone", 0) if outcome == "break" else stance


def after_wound(stance: Stance, stuns: bool, fells: bool) -> Stance:
    return stance._replace(stunned=stance.stunned or stuns, prone=stance.prone or fells)


def _with_weapon(stance: Stance, place: Place, reload: int) -> Stance:
    if stance.hand == MAIN:
        return stance._replace(main=place, main_reload=reload)
    return stance._replace(backup=place, backup_reload=reload) if stance.hand == BACKUP else stance
