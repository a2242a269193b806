"""What can befall a fighter: the effects of an exchange, wounds, and the end of a round."""

from typing import NamedTuple

from buckler.games.tft.body import Arms, Body, Change
from buckler.games.tft.schema import Fighter

ATTACKER, DEFENDER = range(2)


class Effect(NamedTuple):
    """It befalls the one whom it is `on`: a `change`, or a wound of the other's damage `times`."""

    text: str
    on: int = ATTACKER
    change: Change | None = None
    times: int = 0

    def damage(self, rolled: int) -> int:
        """The wound, before anything stops it, from the damage dice with all that is added."""
        return max(0, rolled) * self.times


def _drop(arms: Arms, body: Body) -> Body:
    return body if arms.natural[body.hand] else body.with_held("ground", body.reload)


def _break(arms: Arms, body: Body) -> Body:
    return body if arms.natural[body.hand] else body.with_held("gone", 0)


def stun(arms: Arms, body: Body) -> Body:
    return body if body.stunned else body._replace(stunned=True)


def fall(arms: Arms, body: Body) -> Body:
    return body if body.prone and body.acted else body._replace(prone=True, acted=True)


EFFECTS = {
    "miss": Effect("{attacker} misses."),
    "block": Effect("The attack is blocked."),
    "hit": Effect("{attacker} hits.", DEFENDER, times=1),
    "double": Effect("{attacker} hits for double damage.", DEFENDER, times=2),
    "triple": Effect("{attacker} hits for triple damage.", DEFENDER, times=3),
    "drop": Effect("{attacker} drops the {weapon}.", ATTACKER, _drop),
    "break": Effect("{attacker} breaks the {weapon}.", ATTACKER, _break),
}
Effects = tuple[str, ...]
"""What an exchange comes to, in order."""


class Threshold(NamedTuple):
    """What happens to a fighter when the damage that he takes in a round first reaches a sum."""

    damage: int
    change: Change
    kind: str
    text: str


def thresholds(sheet: Fighter) -> tuple[Threshold, ...]:
    return (
        Threshold(sheet.stun_at, stun, "stunned", "{name} is stunned."),
        Threshold(sheet.fall_at, fall, "prone", "{name} falls prone."),
    )


def first_reaches(taken: int, damage: int, threshold: int) -> bool:
    """Whether `damage`, on top of what was `taken` this round, is what reaches a threshold."""
    return (taken < threshold) & (threshold <= taken + damage)


def damage_through(damage: int, stops: int) -> int:
    return max(0, damage - stops)


def out_of_danger(arms: Arms, body: Body) -> Body:
    """Without what only attacks on him in this round look at."""
    return body._replace(defending=False, blocks=0) if body.defending or body.blocks else body


def new_round(arms: Arms, body: Body) -> Body:
    body = out_of_danger(arms, body)
    return body._replace(acted=False) if body.acted else body
