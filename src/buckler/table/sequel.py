"""A second fight for the survivors of a first."""

from buckler import limits
from buckler.errors import IllegalError, TooLargeError
from buckler.files.rules import dump
from buckler.games import game_of
from buckler.games.schema import BaseRules, Fight
from buckler.table.moment import Moment


def sequel(old: Moment, fight: Fight | None, carry: bool) -> Moment:
    """The first moment of a fight between those who are up and the others of `fight`."""
    state, referee, sheets = old.state, old.referee, old.fight.fighters
    rules = old.fight.rules if fight is None else _with_old_gear(fight.rules, old.fight.rules)
    survivors = [who for who in old.present if state.up(who)]
    if not survivors:
        raise IllegalError("nobody is up, so nobody goes on to a second fight")
    sides = {sheets[who].side.casefold(): sheets[who].side for who in survivors}
    # The party may be in the new fight's file too. Its fallen do not rise from there.
    party = {sheet.name.casefold() for sheet in sheets if sheet.side.casefold() in sides}
    listed = [sheets[who] for who in old.present] if fight is None else fight.fighters
    newcomers = [
        sheet.model_copy(update={"side": sides.get(sheet.side.casefold(), sheet.side)})
        for sheet in listed
        if sheet.name.casefold() not in party
    ]
    fighters = (*(sheets[who] for who in survivors), *newcomers)
    second: Fight = Fight(rules, fighters, (fight or old.fight).approach)
    if len(second.sides) < 2:
        raise IllegalError("the survivors would have no foe; name a fight file that has some")
    if len(fighters) > limits.FIGHTERS:
        raise TooLargeError(f"an encounter has at most {limits.FIGHTERS} fighters")
    first = referee.first_state(second)
    for place, who in enumerate(survivors):
        first = first.with_body(place, referee.rested(rules, sheets[who], state.bodies[who], carry))
    places = {sheet.name: place for place, sheet in enumerate(fighters)}

    def same(marked: tuple[int, ...]) -> tuple[int, ...]:
        names = {sheets[who].name for who in marked if who in old.present}
        return tuple(place for name, place in places.items() if name in names)

    # Not `auto`: the second fight should not be over before the referee has looked at it.
    return Moment(first, hidden=same(old.hidden), open=same(old.open))


def _with_old_gear(rules: BaseRules, old: BaseRules) -> BaseRules:
    """The new rules, with any gear that only the old ones know."""
    game = game_of(rules)
    if game != game_of(old):
        raise IllegalError(f"the survivors of {game_of(old).title} cannot fight under {rules.name}")
    game.schema.require_playable(rules)
    tables = dump(rules)
    for name, table in dump(old).items():
        if isinstance(table, dict) and name != "options":
            tables[name] = table | tables[name]
    return game.schema.Rules.model_validate(tables)
