"""Fighters from the tables of a fight file or the rows of a roster."""

from collections.abc import Mapping, Sequence
from typing import Any

from buckler import limits
from buckler.engine.schema import BaseFighter, BaseRules, Complaint, Document, FieldPath
from buckler.files.checks.fields import MOST_COMPLAINTS, take_whole, tidy, validate
from buckler.games import game_of
from buckler.words import plain_signs, quoted

# Serves as a name and as any number, and is ST enough for any weapon.
_STAND_IN = str(limits.NUMBER)


def read_fighter(
    rules: BaseRules,
    table: Mapping[str, Any],
    path: FieldPath,
    out: list[Complaint],
    check_gear: bool = True,
) -> list[BaseFighter]:
    """The `count` fighters of one table. After a fault, they serve only to find more."""
    schema = game_of(rules).schema
    fields = tidy(schema.Fighter, table, path, out, also=("count",))
    count = take_whole(fields, "count", range(1, limits.FIGHTERS + 1), path, out) or 1
    own_side = "side" not in fields
    fields, faults = schema.equip(rules, {"side": _STAND_IN} | fields)
    fighter, faulty = _as_far_as_sound(schema.Fighter, fields, path, out)
    if check_gear:
        faults += schema.faults(rules, fighter)
        out.extend(((*path, *where), cause) for where, cause in faults)
    if faulty & {"name", "side"}:
        return []
    if own_side:
        fighter = fighter.model_copy(update={"side": fighter.name})
    if count == 1:
        return [fighter]
    if len(f"{fighter.name} {count}") > limits.NAME_LENGTH:
        out.append(((*path, "name"), f"with its number it passes {limits.NAME_LENGTH} characters"))
    return [
        fighter.model_copy(update={"name": f"{fighter.name} {number}"})
        for number in range(1, count + 1)
    ]


def read_fighters(
    rules: BaseRules,
    tables: Sequence[Any],
    out: list[Complaint],
    most: int = limits.FIGHTERS,
    check_gear: bool = True,
) -> list[BaseFighter]:
    """Every fighter of a list of tables, whose names must differ in more than letter case."""
    fighters: dict[str, BaseFighter] = {}
    for place, table in enumerate(tables):
        path = ("fighters", place)
        if len(out) >= MOST_COMPLAINTS:
            out.append((path, "checking stopped here, after so many faults"))
            break
        if not isinstance(table, dict):
            out.append((path, f"must be a table, not {quoted(table)}"))
            continue
        for fighter in read_fighter(rules, table, path, out, check_gear):
            if fighters.setdefault(fighter.name.casefold(), fighter) is not fighter:
                out.append(((*path, "name"), f"two fighters are named {quoted(fighter.name)}"))
                break
        if max(len(fighters), len(tables)) > most:
            out.append((("fighters",), f"there are more than the limit of {most:,} fighters"))
            break
    return _with_one_spelling_of_sides(list(fighters.values()))


def _as_far_as_sound(
    model: type[BaseFighter], fields: Document, path: FieldPath, out: list[Complaint]
) -> tuple[BaseFighter, set[str | int]]:
    """A fighter, and his faulty fields, which hold their defaults or a stand-in."""
    known = len(out)
    if fighter := validate(model, fields, path, out):
        return fighter, set()
    faulty = {where[len(path)] for where, _ in out[known:]}
    required = {
        name: _STAND_IN for name, field in model.model_fields.items() if field.is_required()
    }
    sound = {key: value for key, value in fields.items() if key not in faulty}
    return model.model_validate(required | sound), faulty


def _with_one_spelling_of_sides(fighters: list[BaseFighter]) -> list[BaseFighter]:
    """`Orcs` and `orcs` are one side: as two they would fight each other unnoticed."""
    sides: dict[str, str] = {}
    for place, fighter in enumerate(fighters):
        side = sides.setdefault(plain_signs(fighter.side).casefold(), fighter.side)
        if side != fighter.side:
            fighters[place] = fighter.model_copy(update={"side": side})
    return fighters
