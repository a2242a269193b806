"""A TFT fight as a state machine: who acts, what he may do, and when it ends."""

from buckler.dice import Dice, Throw
from buckler.engine import play, targeting
from buckler.engine.other import Other
from buckler.engine.play import (
    ATTACK,
    NO_WORD,
    Answer,
    Decision,
    End,
    Event,
    Lot,
    Pending,
    Step,
    Word,
)
from buckler.games.tft import attack
from buckler.games.tft.actions import ACTIONS, allowed, has_turn
from buckler.games.tft.body import arms_of, weapon_name
from buckler.games.tft.combatant import Combatant, stage_in
from buckler.games.tft.effects import EFFECTS, new_round
from buckler.games.tft.exchange import FOUR_DICE, THREE_DICE, StockRoll, procedure
from buckler.games.tft.state import State, check_goal
from buckler.games.tft.state import first_state as first_state


def pending(state: State) -> Pending:
    if len(play.sides_up(state)) < 2:
        return play.ending(state)
    if state.attack:
        return attack.prompt(state, state.attack)
    if state.check:
        return OTHER.prompt(state, state.check)
    first = _next_to_act(state)
    if len(first) > 1:
        return Lot(first)
    it, options = state.combatant(first[0]), list[str]()
    for action in allowed(it.arms, it.body, it.stage):
        if ACTIONS[action].attacks:
            options += targeting.attack_options(state, targeting.foes(state, first[0]))
        else:
            options.append(action)
    return Decision(first[0], "action", (*options, "other"))


def apply(state: State, answer: Answer, word: Word = NO_WORD) -> Step[State]:
    asked = pending(state)
    play.check_answer(asked, answer)
    assert not isinstance(asked, End)
    log: list[Event] = []
    if isinstance(asked, Lot):
        assert isinstance(answer, int)
        state = play.draw_lot(state, answer, log)
    elif isinstance(answer, Throw):
        word.only(("modifier",), "a roll")
        if state.attack:
            state = attack.roll(state, state.attack, answer, word.modifier, log)
        elif state.check:
            state = OTHER.roll(state, state.check, answer, word.modifier, log)
    elif state.attack:
        word.only((), str(answer))
        state = attack.choose(state, state.attack, str(answer), log)
    else:
        state = _act(state, asked.fighter, str(answer), word, log)
    return settle(state, log), log


def settle(state: State, log: list[Event]) -> State:
    state = _call_off(state, log)
    if len(play.sides_up(state)) < 2:
        log.append(play.end_event(state))
        return state._replace(actor=None, attack=None, check=None)
    if state.attack or state.check or waiting(state):
        return state
    round = state.round + 1
    log.append(play.round_event(round))
    bodies = (
        new_round(arms_of(state.fight.rules, sheet), body)._replace(taken=0)
        for sheet, body in zip(state.fight.fighters, state.bodies, strict=True)
    )
    modifiers = play.lasting(state.modifiers, round, log, state.name)
    return state._replace(round=round, bodies=tuple(bodies), modifiers=modifiers)


def waiting(state: State) -> dict[int, int]:
    """The initiative of each who is up and has yet to act in this round."""
    rules, stage = state.fight.rules, stage_in(state.fight, state.round)
    return {
        who: Combatant(rules, state.fight.fighters[who], body, stage).initiative()
        for who, body in enumerate(state.bodies)
        if has_turn(body) and state.up(who)
    }


def _next_to_act(state: State) -> tuple[int, ...]:
    if state.actor is not None:
        return (state.actor,)
    ranks = waiting(state)
    highest = max(ranks.values())
    return tuple(who for who, rank in ranks.items() if rank == highest)


def _call_off(state: State, log: list[Event]) -> State:
    """Drop whatever was under way for a fighter whom the referee has put out of it."""
    if (under_way := state.attack) and not (
        state.up(under_way.attacker) and state.up(under_way.defender)
    ):
        who = (under_way.attacker, under_way.defender)
        log.append(play.plain_event("called-off", "The attack comes to nothing.", *who))
        # Once a die is thrown, the action is spent. Before that, he may choose anew.
        if under_way.stage == "damage" or (under_way.level, under_way.guard) != (None, None):
            state = attack.end_turn(state, under_way.attacker, "attack")
        else:
            state = state._replace(attack=None, actor=under_way.attacker)
    if state.check and not state.up(state.check.fighter):
        state = state._replace(check=None)
    if state.actor is not None and state.actor not in waiting(state):
        state = state._replace(actor=None)
    return state


def _act(state: State, fighter: int, option: str, word: Word, log: list[Event]) -> State:
    sheet = state.fight.fighters[fighter]
    if option.startswith(ATTACK):
        word.only(play.ATTACK_WORDS, "an attack")
        return attack.declare(state, fighter, targeting.target_of(state, option), word, log)
    if option == "other":
        return OTHER.declare(state, fighter, word, log)
    word.only((), option)
    state = attack.end_turn(state, fighter, option)
    weapon = weapon_name(sheet, state.bodies[fighter])
    text = ACTIONS[option].text.format(name=sheet.name, weapon=weapon)
    log.append(play.plain_event(option, text, fighter))
    return state


def _check_dice(word: Word) -> Dice:
    return Dice(word.check_dice) if word.check_dice else THREE_DICE


def _passes(state: State, dice: Dice, rolled: int, dx: int) -> bool:
    """Totals that settle a roll by themselves are known for three dice and for four."""
    grading = procedure(state.fight.rules).grading
    if dice == THREE_DICE:
        return grading.succeeds(rolled, dx)
    if dice == FOUR_DICE and grading.automatic:
        return bool(EFFECTS[StockRoll(dice).outcome(rolled, dx)].times)
    return rolled <= dx


def _end_other(state: State, fighter: int) -> State:
    return attack.end_turn(state, fighter, "wait")


OTHER = Other(_check_dice, check_goal, _end_other, _passes)
