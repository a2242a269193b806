"""A moment as it is saved: small named parts, of which a step changes few."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from buckler.engine.schema import Document, Fight
from buckler.engine.stored import TEXT, WHOLE, Record, Shape
from buckler.games import GAMES
from buckler.table.errors import StorageError
from buckler.table.ids import id_by_place
from buckler.table.moment import Moment
from buckler.table.saving.stored import MOMENT

_OF_A_FIGHTER = re.compile(r"(sheet|body|id) (0|[1-9][0-9]{0,4})")


def changes(old: Moment | None, new: Moment) -> tuple[Document, Document]:
    """The parts that differ, as they were and as they are. One that is not there is None."""
    before, after = {}, {}
    for key, shape, was, now in _pairs(old, new):
        if was is not now and was != now:
            before[key], after[key] = (None if it is None else shape.write(it) for it in (was, now))
    return before, after


def whole(parts: Mapping[str, Any]) -> Moment:
    """The moment that has just these parts."""
    rules = parts.get("rules")
    game = GAMES.get(str(rules.get("game"))) if isinstance(rules, dict) else None
    if game is None:
        raise StorageError("the saved rules are of no known game")
    stored = game.stored
    fight: Fight = Fight(
        _read(stored.RULES, "rules", rules), (), _read(WHOLE, "approach", parts.get("approach"))
    )
    state = stored.STATE.kind(fight=fight, bodies=(), **stored.STATE.attributes({}))
    others = {key: value for key, value in parts.items() if key not in ("rules", "approach")}
    return patched(Moment(state=state, ids=(), **MOMENT.attributes({})), others)


def patched(moment: Moment, patch: Mapping[str, Any]) -> Moment:
    """A moment with some parts replaced."""
    state, fight, stored = moment.state, moment.fight, moment.game.stored
    shapes = {"sheet": stored.SHEET, "body": stored.BODY, "id": TEXT}
    own = {kind: dict(enumerate(values)) for kind, values in _fighters(moment).items()}
    for key, value in patch.items():
        if key in stored.STATE.fields:
            state = _with(state, stored.STATE, key, value)
        elif key in MOMENT.fields:
            moment = _with(moment, MOMENT, key, value)
        elif key == "rules":
            fight = replace(fight, rules=_read(stored.RULES, key, value))
        elif not (match := _OF_A_FIGHTER.fullmatch(key)):
            raise StorageError(f"the saved state has an unknown part, {key[:40]!a}")
        elif value is None:
            own[match[1]].pop(int(match[2]), None)
        else:
            own[match[1]][int(match[2])] = _read(shapes[match[1]], key, value)
    places = range(len(own["sheet"]))
    if not own["sheet"].keys() == own["body"].keys() == set(places):
        raise StorageError("the saved state lacks a fighter")
    if fight.rules.game != moment.fight.rules.game:
        raise StorageError("the saved rules change their game")
    if any(key.startswith("sheet") for key in patch):
        fight = replace(fight, fighters=tuple(own["sheet"][who] for who in places))
    state = state._replace(fight=fight, bodies=tuple(own["body"][who] for who in places))
    ids = tuple(own["id"].get(who) or id_by_place(who) for who in places)
    return moment._replace(state=state, ids=ids)


def _fighters(moment: Moment) -> dict[str, tuple[Any, ...]]:
    return {"sheet": moment.fight.fighters, "body": moment.state.bodies, "id": moment.ids}


def _pairs(old: Moment | None, new: Moment) -> Iterator[tuple[str, Shape, Any, Any]]:
    """Each part that may differ, with its old and its new value."""
    stored = new.game.stored
    yield "rules", stored.RULES, old and old.fight.rules, new.fight.rules
    yield "approach", WHOLE, old and old.fight.approach, new.fight.approach
    for record, was, now in ((stored.STATE, old and old.state, new.state), (MOMENT, old, new)):
        for key, (shape, _, attribute) in record.fields.items():
            yield key, shape, was and getattr(was, attribute), getattr(now, attribute)
    shapes = {"sheet": stored.SHEET, "body": stored.BODY, "id": TEXT}
    for kind, news in _fighters(new).items():
        olds = _fighters(old)[kind] if old else ()
        for who, (was, now) in enumerate(zip_longest(olds, news) if olds is not news else ()):
            if was is not now:
                unsaid = id_by_place(who) if kind == "id" else None
                was, now = (None if it == unsaid else it for it in (was, now))
                yield f"{kind} {who}", shapes[kind], was, now


def _with(holder: Any, record: Record, key: str, value: Any) -> Any:
    shape, absent, attribute = record.fields[key]
    return holder._replace(**{attribute: _read(shape, key, absent if value is None else value)})


def _read(shape: Shape, key: str, value: Any) -> Any:
    try:
        return shape.read(value)
    except ValueError:
        raise StorageError(f"the saved state is damaged in its part {key[:40]!a}") from None
