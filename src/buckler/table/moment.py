"""A moment of an encounter, and its saved form: small named parts, of which a step changes few."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from itertools import zip_longest
from typing import Any, NamedTuple, get_type_hints

from pydantic import BaseModel, TypeAdapter

from buckler.games import GAMES, game_of
from buckler.games.play import ATTACK, Decision, End, Event, Lot, Machine, Roll
from buckler.games.referee import Board, Referee, board_of, referee_of
from buckler.games.schema import Document, Fight
from buckler.table.errors import StorageError
from buckler.table.overrules import Sight

_SHEET, _BODY = "sheet ", "body "


class Seat(NamedTuple):
    """A player's own fighters, those whom he is aware of, and those whose numbers he knows."""

    mine: frozenset[int]
    visible: frozenset[int]
    known: frozenset[int]


class Moment(NamedTuple):
    """The game's state, and what the table keeps beside it. `cell` is the matrix's last."""

    state: Any
    auto: tuple[int, ...] = ()
    hidden: tuple[int, ...] = ()
    open: tuple[int, ...] = ()
    cell: Event | None = None

    @property
    def fight(self) -> Fight:
        fight: Fight = self.state.fight
        return fight

    @property
    def machine(self) -> Machine:
        return game_of(self.fight.rules).machine

    @property
    def referee(self) -> Referee:
        return referee_of(self.fight.rules)

    @property
    def board(self) -> Board:
        return board_of(self.fight.rules)

    @property
    def clock(self) -> dict[str, int]:
        return {name: getattr(self.state, name) for name in self.referee.CLOCK}

    @property
    def present(self) -> list[int]:
        return [who for who, body in enumerate(self.state.bodies) if not body.gone]

    def sight(self, fighter: int) -> Sight:
        return "hidden" if fighter in self.hidden else "open" if fighter in self.open else "seen"

    def asked(self) -> Decision | Roll | End:
        """The prompt of a moment at which an encounter rests, which is never a lot."""
        asked = self.machine.pending(self.state)
        assert not isinstance(asked, Lot)
        return asked

    def offered(self, decision: Decision, visible: frozenset[int]) -> Decision:
        """A decision without the attacks on those who are not `visible`."""
        unknown = {ATTACK + self.state.name(who) for who in self.present if who not in visible}
        return decision._replace(options=tuple(it for it in decision.options if it not in unknown))


def plain(value: Any) -> Any:
    """A value as JSON holds it. Fields go by name, and are left out while at their defaults."""
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_none=True)
    if not isinstance(value, tuple):
        return value
    if not hasattr(value, "_fields"):
        return [plain(each) for each in value]
    usual = value._field_defaults  # type: ignore[attr-defined]
    fields = zip(value._fields, value, strict=True)
    return {name: plain(it) for name, it in fields if name not in usual or it != usual[name]}


def changes(old: Moment | None, new: Moment) -> tuple[Document, Document]:
    """The parts that differ, as they were and as they are. One that is not there is None."""
    was = {} if old is None else _single_parts(old)
    pairs = [(key, was.get(key), now) for key, now in _single_parts(new).items()]
    for prefix, olds, news in (
        (_SHEET, old.fight.fighters if old else (), new.fight.fighters),
        (_BODY, old.state.bodies if old else (), new.state.bodies),
    ):
        places = enumerate(zip_longest(olds, news) if olds is not news else ())
        pairs += [(f"{prefix}{who}", a, b) for who, (a, b) in places if a is not b]
    pairs = [(key, a, b) for key, a, b in pairs if a is not b and a != b]
    return {key: plain(a) for key, a, _ in pairs}, {key: plain(b) for key, _, b in pairs}


def whole(parts: Mapping[str, Any]) -> Moment:
    """The moment that has just these parts."""
    rules = parts.get("rules")
    game = GAMES.get(str(rules.get("game"))) if isinstance(rules, dict) else None
    if game is None:
        raise StorageError("the saved rules are of no known game")
    fight: Fight = Fight(
        _read(game.schema.Rules, "rules", rules), (), _read(int, "approach", parts.get("approach"))
    )
    others = {key: value for key, value in parts.items() if key not in ("rules", "approach")}
    return patched(Moment(referee_of(fight.rules).first_state(fight)), others)


def patched(moment: Moment, patch: Mapping[str, Any]) -> Moment:
    """A moment with some parts replaced."""
    state, fight = moment.state, moment.fight
    sheets, bodies = dict(enumerate(fight.fighters)), dict(enumerate(state.bodies))
    state_types, own_types = _types(state.__class__), _types(Moment)
    for key, value in patch.items():
        if key in state_types:
            state = state._replace(**{key: _read(state_types[key], key, value)})
        elif key in own_types:
            moment = moment._replace(**{key: _read(own_types[key], key, value)})
        elif key.startswith(_SHEET):
            _put(sheets, game_of(fight.rules).schema.Fighter, key, value)
        elif key.startswith(_BODY):
            _put(bodies, moment.referee.Body, key, value)
        else:
            raise StorageError(f"the saved state has an unknown part, {key[:40]!a}")
    places = range(len(sheets))
    if not sheets.keys() == bodies.keys() == set(places):
        raise StorageError("the saved state lacks a fighter")
    if any(key.startswith(_SHEET) for key in patch):
        fight = replace(fight, fighters=tuple(sheets[who] for who in places))
    state = state._replace(fight=fight, bodies=tuple(bodies[who] for who in places))
    return moment._replace(state=state)


def _single_parts(moment: Moment) -> Document:
    state, fight = moment.state, moment.fight
    return {
        "rules": fight.rules,
        "approach": fight.approach,
        **{name: getattr(state, name) for name in _types(state.__class__)},
        **{name: getattr(moment, name) for name in _types(Moment)},
    }


def _put(places: dict[int, Any], kind: type, key: str, value: Any) -> None:
    number = key.partition(" ")[2]
    if not (number.isascii() and number.isdigit() and len(number) < 6) or number != str(
        int(number)
    ):
        raise StorageError(f"the saved state has an unknown part, {key[:40]!a}")
    if value is None:
        places.pop(int(number), None)
    else:
        places[int(number)] = _read(kind, key, value)


@cache
def _types(kind: Any) -> dict[str, Any]:
    """The types of the fields that are each saved as one part."""
    hints = get_type_hints(kind).items()
    return {name: hint for name, hint in hints if name not in ("state", "fight", "bodies")}


adapter = cache(TypeAdapter)


def _read(kind: Any, key: str, value: Any) -> Any:
    try:
        return adapter(kind).validate_python(value)
    except (ValueError, TypeError):
        raise StorageError(f"the saved state is damaged in its part {key[:40]!a}") from None
