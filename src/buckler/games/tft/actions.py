"""What a fighter can do on his turn."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from buckler.games.tft.body import HANDS, Arms, Body, Change, unchanged


class Stage(NamedTuple):
    """What the rules ask about a round: whether the sides are closing in, or a charge lands."""

    approach: bool = False
    charge: bool = False


class Action(NamedTuple):
    label: str
    text: str
    allowed: Callable[[Arms, Body, Stage], bool]
    change: Change = unchanged
    attacks: bool = False
    while_prone: bool = False


def _may_switch(arms: Arms, body: Body, stage: Stage) -> bool:
    ready = arms.ranged[body.hand] and body.backup == "stowed"
    return arms.switch and ready and not stage.approach


def _pick_up(arms: Arms, body: Body) -> Body:
    return body._replace(main="held") if body.main == "ground" else body._replace(backup="held")


def _loose(arms: Arms, body: Body) -> Body:
    steps = arms.reload[body.hand]
    return body.with_held("held", steps) if steps else body


ACTIONS = {
    "stand": Action(
        "Stand up",
        "{name} stands up.",
        lambda arms, body, stage: body.prone,
        lambda arms, body: body._replace(prone=False),
        while_prone=True,
    ),
    "pick-up": Action(
        "Pick up the weapon",
        "{name} picks up the {weapon}.",
        lambda arms, body, stage: body.hand == HANDS and "ground" in (body.main, body.backup),
        _pick_up,
    ),
    "draw": Action(
        "Draw the backup",
        "{name} draws the {weapon}.",
        lambda arms, body, stage: body.hand == HANDS and body.backup == "stowed",
        lambda arms, body: body._replace(backup="held"),
    ),
    "switch": Action(
        "Switch to the backup",
        "{name} switches to the {weapon}.",
        _may_switch,
        lambda arms, body: body._replace(main="gone", main_reload=0, backup="held"),
    ),
    "reload": Action(
        "Reload",
        "{name} reloads.",
        lambda arms, body, stage: body.reload > 0,
        lambda arms, body: body.with_held("held", body.reload - 1),
    ),
    "attack": Action(
        "Attack",
        "{name} attacks.",
        lambda arms, body, stage: (
            not body.reload and (arms.ranged[body.hand] or not stage.approach)
        ),
        _loose,
        attacks=True,
    ),
    "wait": Action("Wait", "{name} waits.", lambda arms, body, stage: True, while_prone=True),
}
"""In the order in which they are offered, and in which tactics `standard` tries them."""


def has_turn(body: Body) -> bool:
    return not body.acted


def allowed(arms: Arms, body: Body, stage: Stage) -> Iterator[str]:
    for name, action in ACTIONS.items():
        if (action.while_prone or not body.prone) and action.allowed(arms, body, stage):
            yield name


def after_action(arms: Arms, body: Body, action: str) -> Body:
    """His body once he has acted, which ends a stun."""
    return ACTIONS[action].change(arms, body)._replace(acted=True, stunned=False)
