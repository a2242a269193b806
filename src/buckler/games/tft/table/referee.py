"""What a referee can change in a TFT fight."""

from typing import Annotated

from pydantic import Field

from buckler import limits
from buckler.engine.play import Event, total
from buckler.engine.referee import MOST_DAMAGE, Points, among, damage_event
from buckler.engine.schema import WHOLE, Amount, Flag, Model, one_of
from buckler.errors import IllegalError
from buckler.games.tft import attack
from buckler.games.tft.body import Body, Place, fresh_body
from buckler.games.tft.combatant import Threat
from buckler.games.tft.effects import EFFECTS, damage_through
from buckler.games.tft.schema import Fighter, Rules
from buckler.games.tft.state import State

FIXED = ("hits",)

Where = Annotated[Place, one_of("place", Place, dropped="ground", broken="gone")]
Reload = Annotated[int, Field(ge=0, le=limits.RELOAD), WHOLE]


class Condition(Model):
    health: Points
    stunned: Flag
    prone: Flag
    acted: Flag = Field(description="He has had his action in this round.")
    defending: Flag
    weapon_at: Where = Field(description="Where his weapon is.")
    backup_at: Where = Field(description="Where his backup is.")
    weapon_reload: Reload = Field(description="Actions of reloading that his weapon needs.")
    backup_reload: Reload = Field(description="Actions of reloading that his backup needs.")
    taken: Annotated[int, Field(ge=0, le=MOST_DAMAGE), WHOLE] = Field(
        description="Damage taken in this round."
    )
    blocks: Amount = Field(description="Defense rolls made in this round.")


def rolls_defense(rules: Rules) -> bool:
    return rules.defense != "stock" and rules.options.blocks_per_round != 0


_IN_BODY = {"weapon_at": "main", "backup_at": "backup", "weapon_reload": "main_reload"}


def condition(state: State, fighter: int) -> Condition:
    body = state.bodies[fighter]
    fields = {name: getattr(body, _IN_BODY.get(name, name)) for name in Condition.model_fields}
    return Condition.model_construct(**fields)


def with_condition(state: State, fighter: int, new: Condition) -> State:
    body, main, backup = state.bodies[fighter], new.weapon_at, new.backup_at
    lacking = fresh_body(state.fight.rules, state.fight.fighters[fighter])
    if lacking.main == "gone" != main or lacking.backup == "gone" != backup:
        raise IllegalError(f"{state.name(fighter)} has no such weapon; set weapon or backup first")
    if main == "stowed":
        raise IllegalError("only a backup can be stowed")
    if main == backup == "held":
        # What he has just been handed takes the place of what he held.
        main, backup = ("ground", backup) if body.main == "held" else (main, "stowed")
    body = body._replace(**{_IN_BODY.get(name, name): value for name, value in new})
    return state.with_body(fighter, body._replace(main=main, backup=backup))


def refitted(state: State, fighter: int, sheet: Fighter) -> Body:
    old, body = state.fight.fighters[fighter], state.bodies[fighter]
    fresh = fresh_body(state.fight.rules, sheet)
    if sheet.backup != old.backup:
        in_hand = body.backup == "held" and fresh.backup != "gone"
        body = body._replace(backup="held" if in_hand else fresh.backup, backup_reload=0)
    if sheet.weapon != old.weapon:
        body = body._replace(main=fresh.main, main_reload=0)
        if body.main == body.backup == "held":
            body = body._replace(backup="stowed")
    return body._replace(health=body.health + sheet.st - old.st)


def resume(state: State, log: list[Event]) -> State:
    under_way = state.attack
    if under_way and state.up(under_way.attacker) and state.up(under_way.defender):
        return attack.resume(state, under_way, log)
    return state


def hurt(state: State, fighter: int, amount: int, armor: bool, log: list[Event]) -> State:
    stops = state.combatant(fighter).stops(Threat(no_cover=True)) if armor else []
    health = ("health", state.bodies[fighter].health)
    log.append(damage_event(state.name(fighter), fighter, amount, stops, health))
    return resume(attack.wound(state, fighter, damage_through(amount, total(stops)), log), log)


def rested(rules: Rules, sheet: Fighter, body: Body, carry: bool) -> Body:
    fresh = fresh_body(rules, sheet)
    if not carry:
        return fresh._replace(health=sheet.st)
    # He has picked up what he dropped, but what broke stays broken.
    main = "gone" if body.main == "gone" else fresh.main
    return Body(body.health, main, "gone" if body.backup == "gone" else fresh.backup)


def sound(state: State) -> bool:
    under_way, check = state.attack, state.check
    named = [state.actor, check.fighter if check else None, *(body.foe for body in state.bodies)]
    if not under_way:
        return among(state, named)
    by_matrix = state.fight.rules.defense == "matrix"
    return (
        among(state, (*named, under_way.attacker, under_way.defender))
        and EFFECTS.keys() >= set(under_way.effects)
        and (
            under_way.stage != "damage"
            or len(under_way.wounds) < len(attack.wounds(state, under_way))
        )
        and (under_way.stage != "defend" or bool(attack.choices(state, under_way)))
        and (under_way.level is None or by_matrix)
    )
