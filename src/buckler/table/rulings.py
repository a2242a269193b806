"""What each overrule does to a moment."""

from collections.abc import Callable
from dataclasses import replace

from buckler import limits
from buckler.dice import Dice, Throw, parse_dice
from buckler.errors import IllegalError, TooLargeError
from buckler.files.fighters import read_fighter
from buckler.games.play import End, Event, Modifier, Roll, plain_event
from buckler.games.schema import Complaint
from buckler.table import overrules as do
from buckler.table import sheets
from buckler.table.answers import faces_text, read_throw
from buckler.table.moment import Moment
from buckler.table.names import pick, pick_fighter, pick_fighters
from buckler.words import plain_signs

_SIGHTS = {
    "hidden": "Hidden from the players",
    "seen": "Seen by the players, without numbers",
    "open": "Open to the players, with numbers",
}


def with_dice(ruling: do.AnyOverrule, throw: Callable[[Dice], Throw]) -> do.AnyOverrule:
    """The overrule with its dice rolled, so that a correction finds them the same."""
    if isinstance(ruling, do.DealDamage) and not ruling.faces and _amount(ruling) is None:
        return ruling.model_copy(update={"faces": faces_text(throw(parse_dice(ruling.dice)))})
    return ruling


def rule(moment: Moment, ruling: do.AnyOverrule, log: list[Event]) -> Moment:
    """The moment after an overrule, before it is settled."""
    state = moment.state
    match ruling:
        case do.SetFields():
            return sheets.change(moment, pick_fighter(state, ruling.fighter), ruling.fields, log)
        case do.DealDamage():
            return _damage(moment, ruling, log)
        case do.AddModifier():
            return _modify(moment, ruling, log)
        case do.EndModifier():
            name = pick(ruling.name, (each.name for each in state.modifiers), "modifier")
            log.append(_ruled(f"{name} ends."))
            others = tuple(each for each in state.modifiers if each.name != name)
            return moment._replace(state=state._replace(modifiers=others))
        case do.GiveTurn():
            return _give_turn(moment, pick_fighter(state, ruling.fighter), log)
        case do.AddFighter():
            return _add(moment, ruling, log)
        case do.RemoveFighters():
            for who in _chosen(moment, ruling.fighters):
                log.append(plain_event("remove", f"{state.name(who)} leaves the fight.", who))
                state = state.with_body(who, state.bodies[who]._replace(gone=True))
            return moment._replace(state=state)
        case do.Note():
            if not ruling.text:
                raise IllegalError("the note is empty")
            log.append(Event("note", (), f"Note: {ruling.text}"))
            return moment
        case do.SetSight():
            chosen = _chosen(moment, ruling.fighters)
            log.append(_ruled(f"{_SIGHTS[ruling.sight]}: {_names(moment, chosen)}."))
            return moment._replace(
                hidden=_marked(moment.hidden, chosen, ruling.sight == "hidden"),
                open=_marked(moment.open, chosen, ruling.sight == "open"),
            )
        case do.SetAuto():
            chosen = _chosen(moment, ruling.fighters)
            how = "Left to tactics" if ruling.on else "No longer left to tactics"
            log.append(_ruled(f"{how}: {_names(moment, chosen)}."))
            return moment._replace(auto=_marked(moment.auto, chosen, ruling.on))


def _ruled(text: str) -> Event:
    return Event("overrule", (), text)


def _names(moment: Moment, fighters: tuple[int, ...]) -> str:
    return ", ".join(map(moment.state.name, fighters))


def _chosen(moment: Moment, names: tuple[str, ...]) -> tuple[int, ...]:
    if not names:
        raise IllegalError("name a fighter or a side")
    return pick_fighters(moment.state, names)


def _marked(fighters: tuple[int, ...], chosen: tuple[int, ...], on: bool) -> tuple[int, ...]:
    return tuple(sorted({*fighters, *chosen} if on else {*fighters}.difference(chosen)))


def _amount(ruling: do.DealDamage) -> int | None:
    """The damage, if it is a plain amount and not dice."""
    text = plain_signs(ruling.dice)
    if not (text.isascii() and text.isdigit()):
        return None
    if int(text) > limits.HEALTH:
        raise TooLargeError(f"damage is at most {limits.HEALTH:,}")
    if ruling.faces:
        raise IllegalError("a plain amount of damage has no faces")
    return int(text)


def _damage(moment: Moment, ruling: do.DealDamage, log: list[Event]) -> Moment:
    state, amount = moment.state, _amount(ruling)
    victims = tuple(who for who in _chosen(moment, ruling.fighters) if state.up(who))
    if not victims:
        raise IllegalError("nobody who is named is still up")
    rolled = ""
    if amount is None:
        dice = parse_dice(ruling.dice)
        throw = read_throw(ruling.faces, dice)
        amount, rolled = max(0, throw.total + dice.add), f" ({dice}: {throw})"
    past = "" if ruling.armor else ", past any armor"
    log.append(_ruled(f"{amount} damage{rolled} to {_names(moment, victims)}{past}."))
    for who in victims:
        state = moment.referee.hurt(state, who, amount, ruling.armor, log)
    return moment._replace(state=state)


def _modify(moment: Moment, ruling: do.AddModifier, log: list[Event]) -> Moment:
    state = moment.state
    fighters = pick_fighters(state, ruling.fighters)
    last_round = ruling.rounds and state.round + ruling.rounds - 1
    others = [each for each in state.modifiers if each.name.casefold() != ruling.name.casefold()]
    if len(others) >= limits.MODIFIERS:
        raise TooLargeError(f"at most {limits.MODIFIERS} modifiers can hold at once")
    whose = _names(moment, fighters) or "everyone"
    until = f"through round {last_round}" if last_round else "until it is ended"
    log.append(
        _ruled(f"{ruling.name}: {ruling.amount:+} to {ruling.rolls} rolls of {whose}, {until}.")
    )
    added = Modifier(ruling.name, ruling.amount, ruling.rolls, fighters, last_round)
    return moment._replace(state=state._replace(modifiers=(*others, added)))


def _give_turn(moment: Moment, fighter: int, log: list[Event]) -> Moment:
    state, asked = moment.state, moment.asked()
    if not state.up(fighter):
        raise IllegalError(f"{state.name(fighter)} is down")
    if isinstance(asked, End):
        raise IllegalError("the fight is over")
    if isinstance(asked, Roll) or asked.purpose == "defend":
        raise IllegalError("an exchange is under way; finish it or undo it first")
    log.append(plain_event("turn", f"{state.name(fighter)} goes now.", fighter))
    state = state.with_body(fighter, state.bodies[fighter]._replace(acted=False))
    return moment._replace(state=state._replace(actor=fighter))


def _add(moment: Moment, ruling: do.AddFighter, log: list[Event]) -> Moment:
    complaints: list[Complaint] = []
    added = read_fighter(moment.fight.rules, ruling.fighter, (), complaints)
    if complaints:
        raise do.refusal(complaints)
    if len(moment.fight.fighters) + len(added) > limits.FIGHTERS:
        raise TooLargeError(f"an encounter has at most {limits.FIGHTERS} fighters")
    for sheet in added:
        state, fight, who = moment.state, moment.fight, len(moment.fight.fighters)
        sheet = sheets.admitted(moment, who, sheet)
        comrades = {it for it in moment.present if fight.fighters[it].side == sheet.side}
        state = state._replace(
            fight=replace(fight, fighters=(*fight.fighters, sheet)),
            bodies=(*state.bodies, moment.referee.fresh_body(fight.rules, sheet)),
        )
        moment = moment._replace(
            state=state,
            auto=_marked(moment.auto, (who,), bool(comrades) and comrades <= {*moment.auto}),
            hidden=_marked(moment.hidden, (who,), ruling.hidden),
        )
        log.append(plain_event("add", f"{sheet.name} joins the fight, for {sheet.side}.", who))
    return moment
