"""What a referee can change in a TFT fight."""

from typing import Annotated

from pydantic import Field

from buckler import limits
from buckler.engine.play import Event, total
from buckler.engine.referee import MOST_DAMAGE, Points, among, damage_event
from buckler.engine.schema import WHOLE, Amount, Flag, Model, one_of
from buckler.errors import IllegalError
from buckler.games.tft import attack
from buckler.games.tft.exchange import MULTIPLIERS, damage_through
from buckler.games.tft.schema import Fighter, Rules
from buckler.games.tft.stance import Place, Stance, first_stance
from buckler.games.tft.state import Body as Body
from buckler.games.tft.state import State, protection
from buckler.games.tft.state import first_state as first_state
from buckler.games.tft.state import fresh_body as fresh_body

FIXED = ("hits",)
CLOCK = ("round",)
DICE_MEAN = None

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


def condition(state: State, fighter: int) -> Condition:
    body = state.bodies[fighter]
    stance = body.stance
    return Condition.model_construct(
        health=body.health,
        stunned=stance.stunned,
        prone=stance.prone,
        acted=body.acted,
        defending=body.defending,
        weapon_at=stance.main,
        backup_at=stance.backup,
        weapon_reload=stance.main_reload,
        backup_reload=stance.backup_reload,
        taken=body.taken,
        blocks=body.blocks,
    )


def with_condition(state: State, fighter: int, new: Condition) -> State:
    body, lacking = (
        state.bodies[fighter],
        first_stance(state.fight.rules, state.fight.fighters[fighter]),
    )
    main, backup = new.weapon_at, new.backup_at
    if lacking.main == "gone" != main or lacking.backup == "gone" != backup:
        raise IllegalError(f"{state.name(fighter)} has no such weapon; set weapon or backup first")
    if main == "stowed":
        raise IllegalError("only a backup can be stowed")
    if main == backup == "held":
        # What he has just been handed takes the place of what he held.
        main, backup = ("ground", backup) if body.stance.main == "held" else (main, "stowed")
    stance = Stance(main, backup, new.weapon_reload, new.backup_reload, new.stunned, new.prone)
    body = Body(new.health, stance, new.acted, new.defending, new.taken, new.blocks, body.foe)
    return state.with_body(fighter, body)


def refitted(state: State, fighter: int, sheet: Fighter) -> Body:
    old, body = state.fight.fighters[fighter], state.bodies[fighter]
    stance, fresh = body.stance, first_stance(state.fight.rules, sheet)
    if sheet.backup != old.backup:
        in_hand = stance.backup == "held" and fresh.backup != "gone"
        stance = stance._replace(backup="held" if in_hand else fresh.backup, backup_reload=0)
    if sheet.weapon != old.weapon:
        stance = stance._replace(main=fresh.main, main_reload=0)
        if stance.main == stance.backup == "held":
            stance = stance._replace(backup="stowed")
    return body._replace(health=body.health + sheet.st - old.st, stance=stance)


def resume(state: State, log: list[Event]) -> State:
    under_way = state.attack
    if under_way and state.up(under_way.attacker) and state.up(under_way.defender):
        return attack.resume(state, under_way, log)
    return state


def hurt(state: State, fighter: int, amount: int, armor: bool, log: list[Event]) -> State:
    stops = protection(state, fighter) if armor else []
    health = ("health", state.bodies[fighter].health)
    log.append(damage_event(state.name(fighter), fighter, amount, stops, health))
    return resume(attack.wound(state, fighter, damage_through(amount, 1, total(stops)), log), log)


def rested(rules: Rules, sheet: Fighter, body: Body, carry: bool) -> Body:
    stance = first_stance(rules, sheet)
    if not carry:
        return Body(sheet.st, stance)
    # He has picked up what he dropped, but what broke stays broken.
    main = "gone" if body.stance.main == "gone" else stance.main
    backup = "gone" if body.stance.backup == "gone" else stance.backup
    return Body(body.health, Stance(main, backup))


def sound(state: State) -> bool:
    under_way, check = state.attack, state.check
    named = [state.actor, check.fighter if check else None, *(body.foe for body in state.bodies)]
    if not under_way:
        return among(state, named)
    by_matrix = state.fight.rules.defense == "matrix"
    return (
        among(state, (*named, under_way.attacker, under_way.defender))
        and (under_way.stage != "damage" or under_way.outcome in MULTIPLIERS)
        and (under_way.level is None or by_matrix)
    )
