"""Rosters: the fighters of a tournament, from a fight file or a spreadsheet's CSV."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from buckler import limits
from buckler.engine.schema import BaseRules, Complaint, Document, Fight, Origin
from buckler.errors import FileError, Problem
from buckler.files.arguments import content_of, path_of
from buckler.files.checks.fields import lookup, take_format
from buckler.files.checks.warnings import fight_warnings
from buckler.files.fight import Options, load_fight, read_fight, revise
from buckler.files.fighters import read_fighters
from buckler.files.formats.kinds import reading
from buckler.files.formats.pasted import unwrapped
from buckler.files.formats.spreadsheet import Row, Sheet, read_sheet
from buckler.files.formats.text import read_bytes, refusal
from buckler.files.formats.toml import Source, field_name, in_order, read_toml
from buckler.files.rules import RulesLike, load_rules
from buckler.files.writing import fighter_table
from buckler.games import game_of
from buckler.words import find, fold, printable, quoted, unknown

RosterLike = str | os.PathLike[str] | Fight
"""A roster by path, an example fight by name, or a fight already loaded."""

# Columns that are passed over with a warning: a tournament's own, so that its CSV is a roster.
_RESULTS = ("rank", "score", "worst", "worst_score", "share", "baseline_score", "change")
_UNREAD = (*_RESULTS, "note", "notes", "remarks", "comment", "comments", "description", "player")
_SUMS = ("total", "totals", "grandtotal", "sum", "average", "mean")
_FIGHT_FILE = re.compile(r"^\s*(\[\[\s*fighters\s*\]\]|(fighters|rules|extends)\s*=)", re.I | re.M)
_TOO_FEW = "a roster needs at least two different fighters"


def load_roster(
    roster: RosterLike, *, rules: RulesLike | None = None, options: Options = None
) -> Fight:
    """A roster, as a fight in which each fighter is his own side. A CSV needs `rules`."""
    if not isinstance(roster, Fight):
        file = Path(path_of("roster", roster))
        if os.path.exists(file) and not os.path.isdir(file):
            text = read_bytes(file)
            return parse_roster(text, str(file), file.parent, rules=rules, options=options)
        roster = load_fight(file, rules=rules, options=options)
    elif (rules or options) and roster.origin:
        roster = revise(roster, rules=rules, options=options)
    elif rules or options:
        other = load_rules(rules or roster.rules, options)
        tables = [fighter_table(roster.rules, fighter) for fighter in roster.fighters]
        read = _from_tables(other, tables, [None] * len(tables), roster.title or "roster", [])
        roster = replace(roster, rules=other, fighters=read.fighters)
    return _free_for_all(roster)


def parse_roster(
    text: str | bytes,
    file: str = "roster",
    folder: Path | None = None,
    *,
    rules: RulesLike | None = None,
    options: Options = None,
) -> Fight:
    """A roster from the content of a fight file or a CSV."""
    file, folder = content_of(text, file, folder)
    base = None if rules is None else load_rules(rules)
    with reading(text, file, "roster", "fight") as (plain, warnings):
        plain = unwrapped(plain)
        # Line by line, as a search of the whole text would crawl over many blank lines.
        if file.lower().endswith(".toml") or any(map(_FIGHT_FILE.match, plain.split("\n"))):
            with read_toml(plain, file) as source:
                _drop_sides(source)
                roster = read_fight(Origin(*source, folder, base), options)
        elif base is None:
            raise refusal(file, "a CSV names no rules; give them, as in --rules tft-block")
        else:
            roster = _from_csv(plain, file, load_rules(base, options))
    return _free_for_all(replace(roster, warnings=(*warnings, *roster.warnings)))


def _free_for_all(fight: Fight) -> Fight:
    fighters = (fighter.model_copy(update={"side": fighter.name}) for fighter in fight.fighters)
    return replace(fight, fighters=tuple(fighters))


def _drop_sides(source: Source) -> None:
    """Sides play no part, and a party that is all of one side is a fine roster."""
    tables = lookup(source.document, "fighters")
    if isinstance(tables, list) and len(tables) == 1:
        raise FileError([source.problem(("fighters",), _TOO_FEW)])
    for table in tables if isinstance(tables, list) else ():
        if isinstance(table, dict):
            table.pop(find("side", table), None)


def _from_csv(text: str, file: str, rules: BaseRules) -> Fight:
    known = _known_columns(rules)
    sheet = read_sheet(text, file, lambda cell: _column_key(cell) in known, limits.ROSTER)
    problems: list[Problem] = []
    columns, unread = _columns(sheet, file, rules, problems)
    tables = [_table(row, sheet.header, columns, file, problems) for row in sheet.rows]
    if tables and fold(name := tables[-1].get("name", "")) in _SUMS:
        cause = f"{quoted(name)} looks like a row of sums; delete it, or rename the fighter"
        problems.append(Problem(printable(file), "name", cause, sheet.rows[-1].line))
    fight = _from_tables(rules, tables, [row.line for row in sheet.rows], file, problems)
    warnings = fight_warnings(_free_for_all(fight), rules, {})
    if unread:
        warnings.append(f"{printable(file)}: these columns are not read: {unread}")
    warnings += [
        f"{printable(file)}, line {row.line}: is above the header, so it is not read as a fighter"
        for row in sheet.above
        if sum(map(bool, row.cells)) > 2
    ]
    return replace(fight, title=printable(Path(file).stem), warnings=tuple(warnings))


def _column_key(heading: str) -> str:
    return fold(heading).replace(".", "")


def _known_columns(rules: BaseRules) -> dict[str, str]:
    """Each column that a roster may have, as a dotted path, by its key."""
    paths = ["count", "format", *_UNREAD]
    for name, field in game_of(rules).schema.Fighter.model_fields.items():
        paths.append(name)
        for kind in get_args(field.annotation) or (field.annotation,):
            paths += [f"{name}.{inner}" for inner in getattr(kind, "model_fields", ())]
    return {_column_key(path): path for path in paths}


def _columns(
    sheet: Sheet, file: str, rules: BaseRules, out: list[Problem]
) -> tuple[dict[int, str], str]:
    """The field in each column that is read, and a list of those that are not."""
    known, columns = _known_columns(rules), dict[int, str]()

    def complain(cause: str) -> None:
        out.append(Problem(printable(file), "", cause, sheet.header.line))

    for place, heading in enumerate(sheet.header.cells):
        path = known.get(_column_key(heading))
        if path in columns.values():
            complain(f"the column {quoted(path)} is given twice")
        elif path:
            columns[place] = path
        elif heading and not heading.startswith("#"):
            cause = unknown("column", heading, known.values()).partition("; choose")[0]
            complain(cause if "?" in cause else f"{cause}; for notes, begin its heading with #")
    fields = game_of(rules).schema.Fighter.model_fields
    needed = [name for name, field in fields.items() if field.is_required() and name != "side"]
    if lacking := [name for name in needed if name not in columns.values()]:
        complain(f"under {rules.name} a roster needs a column for {', '.join(lacking)}")
        raise FileError(out)
    unread = ", ".join(path for path in columns.values() if path in _UNREAD)
    return {at: path for at, path in columns.items() if path not in _UNREAD}, unread


def _table(
    row: Row, header: Row, columns: Mapping[int, str], file: str, out: list[Problem]
) -> Document:
    """A row as a fighter's table. An empty cell leaves its field at the default."""
    table: Document = {}
    gear: dict[str, Document] = {}
    for place, cell in enumerate(row.cells):
        if cell and place in columns:
            field, _, inner = columns[place].partition(".")
            (gear.setdefault(field, {}) if inner else table)[inner or field] = cell
    complaints: list[Complaint] = []
    headed = [*header.cells, *[""] * len(row.cells)]
    if stray := next((cell for at, cell in enumerate(row.cells) if cell and not headed[at]), None):
        complaints.append(((), f"{quoted(stray)} is in a column that has no heading"))
    for field, parts in gear.items():
        # Beside `weapon.multiplier`, the column `weapon` is its name.
        if field in table and ("name" in parts or fold(table[field]) == "none"):
            complaints.append(((field,), f"{quoted(table[field])} clashes with its other columns"))
        table[field] = {"name": table[field]} | parts if field in table else parts
    take_format(table, complaints)
    out += [Problem(printable(file), field_name(at), cause, row.line) for at, cause in complaints]
    return table


def _from_tables(
    rules: BaseRules,
    tables: list[Any],
    lines: list[int | None],
    file: str,
    problems: list[Problem],
) -> Fight:
    complaints: list[Complaint] = []
    fighters = read_fighters(rules, tables, complaints, limits.ROSTER)
    for path, cause in complaints:
        line, field = None, ""
        if len(path) > 1:
            place = int(path[1])
            name = tables[place].get("name")
            line, field = lines[place], field_name((name, *path[2:]) if name else path[2:])
        problems.append(Problem(printable(file), field, cause, line))
    if problems:
        raise FileError(in_order(problems))
    if len(fighters) < 2:
        raise refusal(file, _TOO_FEW)
    return Fight(rules, tuple(fighters))
