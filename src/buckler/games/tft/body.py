"""What a fight does to a fighter, and what the rules that change it need to know of his gear."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from buckler.dice import Dice
from buckler.games.tft.schema import Fighter, Rules, Weapon

Place = Literal["held", "ground", "stowed", "gone"]

MAIN, BACKUP, HANDS = range(3)
EMPTY_HANDS = Weapon.model_construct(damage=Dice(1, 6, -3), kind="natural")


class Body(NamedTuple):
    """`main` and `backup` are where his weapons are. From `acted` to `blocks`, in this round."""

    health: int
    main: Place = "held"
    backup: Place = "stowed"
    main_reload: int = 0
    backup_reload: int = 0
    stunned: bool = False
    prone: bool = False
    acted: bool = False
    defending: bool = False
    taken: int = 0
    blocks: int = 0
    foe: int | None = None
    gone: bool = False

    @property
    def hand(self) -> int:
        """What he would strike with: MAIN, BACKUP or HANDS."""
        return MAIN if self.main == "held" else BACKUP if self.backup == "held" else HANDS

    @property
    def reload(self) -> int:
        """The steps of reloading that the held weapon needs."""
        return (self.main_reload, self.backup_reload, 0)[self.hand]

    def with_held(self, place: Place, reload: int) -> "Body":
        """With the weapon that he holds in this place, and needing so much reloading."""
        if self.hand == MAIN:
            return self._replace(main=place, main_reload=reload)
        return self._replace(backup=place, backup_reload=reload) if self.hand == BACKUP else self


def _replace(body: Body, **changes: object) -> Body:
    fields: list[object] = [*body]
    for name, value in changes.items():
        fields[_PLACES[name]] = value
    return tuple.__new__(Body, fields)


# The standard one looks up every field, and the fast path calls it for every condition.
_PLACES = {name: place for place, name in enumerate(Body._fields)}
Body._replace = _replace  # type: ignore[method-assign, assignment]


class Arms(NamedTuple):
    """What actions and effects know of a fighter's weapons, by hand."""

    ranged: tuple[bool, ...]
    natural: tuple[bool, ...]
    reload: tuple[int, ...]
    switch: bool
    most_blocks: int = 1 << 30
    """Blocks in a round are counted only so far. The fast path counts those that matter."""


Change = Callable[[Arms, Body], Body]
"""It neither reads nor sets `health`, `taken` or `foe`, which the fast path keeps apart."""


def unchanged(arms: Arms, body: Body) -> Body:
    return body


def weapons(rules: Rules, fighter: Fighter) -> tuple[Weapon, Weapon, Weapon]:
    """His weapons by hand. Empty hands stand in for one that he lacks."""
    known = rules.weapons
    main, backup = known.get(fighter.weapon, EMPTY_HANDS), known.get(fighter.backup, EMPTY_HANDS)
    return main, backup, EMPTY_HANDS


def weapon_name(fighter: Fighter, body: Body) -> str:
    return (fighter.weapon, fighter.backup, "bare hands")[body.hand]


def arms_of(rules: Rules, fighter: Fighter) -> Arms:
    main, backup, _ = weapons(rules, fighter)
    return Arms(
        (main.kind == "ranged", backup.kind == "ranged", False),
        (main.kind == "natural", backup.kind == "natural", True),
        (main.reload, backup.reload, 0),
        fighter.switch,
    )


def fresh_body(rules: Rules, fighter: Fighter) -> Body:
    return Body(
        fighter.st - fighter.hits,
        "held" if fighter.weapon in rules.weapons else "gone",
        "stowed" if fighter.backup in rules.weapons else "gone",
    )
