"""A fighter as he is at one moment, and the numbers that he brings to an exchange."""

from typing import NamedTuple

from buckler.dice import Dice
from buckler.engine.play import Facing, Term, total
from buckler.engine.schema import Fight
from buckler.games.tft.actions import Stage
from buckler.games.tft.body import Arms, Body, Place, arms_of, weapons
from buckler.games.tft.schema import Fighter, Rules, Weapon

WEAK_AT = 3
STUNNED, WEAK = -2, -3
POSITION: dict[Facing, int] = {"front": 0, "side": 2, "rear": 4}
PRONE = POSITION["rear"]
_BEFORE_ALL = 1 << 14
_ONLY_HELD: tuple[tuple[Place, Place], ...] = (("held", "gone"), ("gone", "held"), ("gone", "gone"))


class Threat(NamedTuple):
    """An attack as it bears on what its defender can do."""

    ranged: bool = False
    facing: Facing = "front"
    unseen: bool = False
    no_cover: bool = False


def threat_of(weapon: Weapon) -> Threat:
    """An attack of which the referee has said nothing."""
    return Threat(weapon.kind == "ranged")


def stage_in(fight: Fight[Rules, Fighter], round: int) -> Stage:
    charge = round == fight.approach + 1 and any(each.charge for each in fight.fighters)
    return Stage(round <= fight.approach, charge)


def bearing(body: Body, chooses: bool) -> Body:
    """A body without what bears on no number below, nor on a defense unless he `chooses` his."""
    main, backup = _ONLY_HELD[body.hand]
    acted = body.acted and chooses
    return body._replace(main=main, backup=backup, main_reload=0, backup_reload=0, acted=acted)


class Combatant(NamedTuple):
    """Of his health, the rules here ask only whether it is at most WEAK_AT."""

    rules: Rules
    sheet: Fighter
    body: Body
    stage: Stage = Stage()

    @property
    def arms(self) -> Arms:
        return arms_of(self.rules, self.sheet)

    @property
    def held(self) -> Weapon:
        return weapons(self.rules, self.sheet)[self.body.hand]

    @property
    def charging(self) -> bool:
        return self.stage.charge and self.sheet.charge and self.held.kind == "pole"

    def own_dx(self) -> list[Term]:
        sheet, body = self.sheet, self.body
        armor = self.rules.armor.get(sheet.armor)
        return [
            ("DX", sheet.dx),
            (sheet.armor, armor.dx if armor else 0),
            ("stunned", STUNNED * body.stunned),
            ("low health", WEAK * (body.health <= WEAK_AT)),
        ]

    def attack_dx(self) -> list[Term]:
        """Attack DX as it sets the order of play."""
        shield = self.rules.shields.get(self.sheet.shield)
        return [*self.own_dx(), (f"{self.sheet.shield} shield", shield.attack if shield else 0)]

    def initiative(self) -> int:
        """Of those who have a turn to take, the highest goes next."""
        return total(self.attack_dx()) + _BEFORE_ALL * self.charging

    def skill(self) -> list[Term]:
        """His part of the DX that his attack is rolled against."""
        return [*self.attack_dx(), ("bonus", self.sheet.attack_bonus)]

    def exposure(self, threat: Threat) -> Term:
        """His part of the DX that an attack on him is rolled against."""
        if self.body.prone:
            return "foe prone", PRONE
        return f"from the {threat.facing}", POSITION[threat.facing]

    def shielded(self, threat: Threat) -> bool:
        """Whether he has a shield that counts."""
        faces = threat.facing == "front" and not threat.no_cover and not self.body.prone
        return faces and self.sheet.shield in self.rules.shields

    def defense_dx(self, threat: Threat) -> list[Term]:
        rules, shield = self.rules, self.sheet.shield
        return [
            *self.own_dx(),
            (f"{shield} shield", rules.shields[shield].defense)
            if self.shielded(threat)
            else ("parry", rules.options.parry_dx),
            ("bonus", self.sheet.defense_bonus),
            ("earlier blocks", rules.options.repeat_block * self.body.blocks),
        ]

    def damage_dice(self) -> Dice:
        number, sides, add = self.held.damage
        return Dice(number + self.charging, sides, add + self.sheet.damage_bonus)

    def countering(self) -> "Combatant":
        """Himself as he wounds his attacker, which is no charge."""
        return self._replace(stage=Stage())

    def stops(self, threat: Threat) -> list[Term]:
        """What stops damage to him."""
        rules, sheet = self.rules, self.sheet
        armor = rules.armor.get(sheet.armor)
        shield = rules.shields[sheet.shield].stops if self.shielded(threat) else 0
        return [
            (sheet.armor, armor.stops if armor else 0),
            (f"{sheet.shield} shield", shield),
            ("hide", sheet.stops),
        ]
