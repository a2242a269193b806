"""Fighters from the tables of a fight file or the rows of a roster."""

from collections.abc import Mapping, Sequence
from typing import Any

from buckler import limits
from buckler.files.fields import take_whole, tidy, validate
from buckler.games import game_of
from buckler.games.schema import BaseFighter, BaseRules, Complaint, FieldPath
from buckler.words import quoted


def read_fighter(
    rules: BaseRules, table: Mapping[str, Any], path: FieldPath, out: list[Complaint]
) -> list[BaseFighter]:
    """The fighters of one table: `count` of them, or none with the faults added to `out`."""
    schema = game_of(rules).schema
    fields = tidy(schema.Fighter, table, path, out, also=("count",))
    count = take_whole(fields, "count", range(1, limits.FIGHTERS + 1), path, out)
    own_side = "side" not in fields
    fields, unknown_gear = schema.equip(rules, {"side": "-"} | fields)
    out.extend(((*path, *where), cause) for where, cause in unknown_gear)
    fighter = validate(schema.Fighter, fields, path, out)
    if fighter is None:
        return []
    out.extend(((*path, *where), cause) for where, cause in schema.faults(rules, fighter))
    if own_side:
        fighter = fighter.model_copy(update={"side": fighter.name})
    if count is None or count == 1:
        return [fighter]
    if len(f"{fighter.name} {count}") > limits.NAME_LENGTH:
        out.append(((*path, "name"), f"with its number it passes {limits.NAME_LENGTH} characters"))
    return [
        fighter.model_copy(update={"name": f"{fighter.name} {number}"})
        for number in range(1, count + 1)
    ]


def read_fighters(
    rules: BaseRules, tables: Sequence[Any], out: list[Complaint], most: int = limits.FIGHTERS
) -> list[BaseFighter]:
    """Every fighter of a list of tables, whose names must differ in more than letter case."""
    fighters: dict[str, BaseFighter] = {}
    sides: dict[str, str] = {}
    too_many: Complaint = (("fighters",), f"there are more than the limit of {most:,} fighters")
    if len(tables) > most:
        out.append(too_many)
        return []
    for place, table in enumerate(tables):
        path = ("fighters", place)
        if not isinstance(table, dict):
            out.append((path, f"must be a table, not {quoted(table)}"))
            continue
        for fighter in read_fighter(rules, table, path, out):
            if fighter.name.casefold() in fighters:
                out.append(((*path, "name"), f"two fighters are named {quoted(fighter.name)}"))
                break
            # "Orcs" and "orcs" are one side: as two they would fight each other unnoticed.
            side = sides.setdefault(fighter.side.casefold(), fighter.side)
            same = side == fighter.side
            fighters[fighter.name.casefold()] = (
                fighter if same else fighter.model_copy(update={"side": side})
            )
        if len(fighters) > most:
            out.append(too_many)
            break
    return list(fighters.values())
