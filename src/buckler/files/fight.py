"""Fight files: reading one, and reading it again under other rules or with changed fields."""

import os
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from buckler import limits
from buckler.errors import FileError, Problem
from buckler.files import shelf
from buckler.files.fields import lookup, match_keys, take_format, take_whole, tidy
from buckler.files.fighters import read_fighters
from buckler.files.rules import (
    RulesLike,
    dump,
    in_order,
    lay_over,
    load_rules,
    named_rules,
    with_options,
)
from buckler.files.text import decode, read_text, refusal
from buckler.files.toml import Source, field_name, parse_toml
from buckler.files.writing import fight_document
from buckler.games import game_of
from buckler.games.schema import (
    BaseRules,
    Complaint,
    Document,
    FieldPath,
    Fight,
    Origin,
    read_name,
)
from buckler.words import find, printable, quoted, unknown

Options = Mapping[str, Any] | None

_OWN_FIELDS = ("format", "title", "rules", "approach", "fighters")


def load_fight(
    path: str | os.PathLike[str], *, rules: RulesLike | None = None, options: Options = None
) -> Fight:
    """A fight from a file, or an example by name. `rules` and `options` override its own."""
    file = Path(path)
    if not os.path.lexists(file) or (os.path.isdir(file) and not file.suffix):
        examples = shelf.example_fights()
        if example := find(str(file), examples):
            file = examples[example]
        elif not file.suffix and len(file.parts) == 1 and not os.path.isdir(file):
            raise refusal(str(file), f"no such file, and {unknown('example', str(file), examples)}")
    return parse_fight(read_text(file), str(file), file.parent, rules=rules, options=options)


def parse_fight(
    text: str | bytes,
    file: str = "fight",
    folder: Path | None = None,
    *,
    rules: RulesLike | None = None,
    options: Options = None,
) -> Fight:
    """A fight from a file's content. Without a `folder`, it cannot name rules by a path."""
    source = parse_toml(decode(text, file), file)
    return read_fight(Origin(*source, folder, load_rules(rules) if rules else None), options)


def revise(
    fight: Fight,
    *,
    rules: RulesLike | None = None,
    options: Options = None,
    changes: Options = None,
) -> Fight:
    """The same fight under other `rules` or `options`, or with `changes` to its fields.

    A change is keyed by a dotted path: `Ragnar.dx`, `Cade.weapon.multiplier`, `approach`,
    `options.parry_dx` (or just `parry_dx`), `shields.large.defense`.
    """
    origin = fight.origin
    if origin is None:
        origin = Origin(
            fight.title or "fight", fight_document(fight, fight.rules), {}, None, fight.rules
        )
    document = deepcopy(origin.document)
    for path, value in (changes or {}).items():
        _change(document, fight, path, value)
    base = load_rules(rules) if rules else origin.base
    return read_fight(origin._replace(document=document, base=base), options)


def read_fight(origin: Origin, options: Options = None) -> Fight:
    """A fight from a fight file's fields, which `origin.document` holds."""
    source = Source(origin.file, origin.document, origin.lines)
    base = origin.base or _own_rules(source, origin.folder)
    game = game_of(base)
    complaints: list[Complaint] = []
    tables = [
        name for name in game.schema.Rules.model_fields if isinstance(dump(base).get(name), dict)
    ]
    fields = match_keys(source.document, [*_OWN_FIELDS, *tables], (), complaints)
    take_format(fields, complaints)
    approach = take_whole(fields, "approach", range(limits.APPROACH + 1), (), complaints) or 0
    if approach and not game.schema.HAS_APPROACH:
        complaints.append((("approach",), f"{game.title} has no approach rounds"))
    title = _title(fields, source.file, complaints)
    layer = tidy(
        game.schema.Rules, {key: fields[key] for key in tables if key in fields}, (), complaints
    )
    laid = lay_over(game, dump(base), layer, complaints) if layer else base
    rules = with_options(laid or base, options or {})
    # Gear whose own table is at fault is not unknown as well.
    faulty = [quoted(path[1]) for path, _ in complaints if len(path) > 2 and not laid]
    fighters = _fighters(rules, fields.get("fighters"), complaints)
    complaints = [
        it
        for it in complaints
        if not (it[0][0] == "fighters" and any(name in it[1] for name in faulty))
    ]
    if complaints:
        raise FileError(in_order([_problem(source, *complaint) for complaint in complaints]))
    stated = {
        name: getattr(rules.options, name)
        for name in match_keys(options or {}, type(rules.options).model_fields, (), [])
    }
    if stated:
        layer["options"] = layer.get("options", {}) | stated
    document = {
        key: value for key, value in source.document.items() if not find(key, layer)
    } | layer
    fight = Fight(rules, fighters, approach, title)
    idle = game.schema.idle(rules, [*layer.get("options", {}), *layer])
    warnings = (
        *game.schema.warnings(fight),
        *(f"{name} has no effect under {rules.name}" for name in idle),
    )
    return Fight(
        rules, fighters, approach, title, warnings, origin._replace(document=document, base=base)
    )


def _own_rules(source: Source, folder: Path | None) -> BaseRules:
    name = lookup(source.document, "rules")
    if name is not None:
        return named_rules(name, folder, source.problem(("rules",), ""))
    if lookup(source.document, "extends") is not None:
        raise FileError([source.problem((), "is a rules file, not a fight; pass it with --rules")])
    cause = 'is missing; put, say, rules = "tft-block" on the first line'
    raise FileError([source.problem(("rules",), cause)])


def _title(fields: Document, file: str, out: list[Complaint]) -> str:
    try:
        return read_name(fields["title"]) if "title" in fields else printable(Path(file).stem)
    except ValueError as error:
        out.append((("title",), str(error)))
        return ""


def _fighters(rules: BaseRules, tables: object, out: list[Complaint]) -> tuple[Any, ...]:
    if not isinstance(tables, list) or not tables:
        out.append((("fighters",), "a fight needs fighters, each under a line [[fighters]]"))
        return ()
    faults = len(out)
    fighters = read_fighters(rules, tables, out)
    sides = {fighter.side for fighter in fighters}
    if len(out) == faults and len(sides) < 2:
        cause = f"there is only one side, {quoted(sides.pop())}; a fight needs at least two"
        out.append((("fighters",), cause))
    return tuple(fighters)


def _problem(source: Source, path: FieldPath, cause: str) -> Problem:
    """A problem that calls a fighter by his name, if he has one."""
    if len(path) > 2 and path[0] == "fighters":
        name = lookup(lookup(source.document, "fighters")[path[1]], "name")
        if isinstance(name, str) and name.strip():
            return source.problem(path, cause, field_name((name.strip(), *path[2:])))
    return source.problem(path, cause)


def _change(document: Document, fight: Fight, path: str, value: Any) -> None:
    for table in lookup(document, "fighters"):
        name = read_name(lookup(table, "name"))
        if path.casefold().startswith(f"{name.casefold()}."):
            return _set(table, path[len(name) + 1 :].split("."), value)
    head, *rest = path.split(".")
    options = type(fight.rules.options).model_fields
    tables = [name for name, table in dump(fight.rules).items() if isinstance(table, dict)]
    if not rest and find(head, options):
        return _set(document, ["options", head], value)
    if find(head, tables if rest else ["approach"]):
        return _set(document, [head, *rest], value)
    names = [read_name(lookup(table, "name")) for table in lookup(document, "fighters")]
    what, known = (
        ("fighter or table", [*names, *tables]) if rest else ("option", [*options, "approach"])
    )
    raise refusal(path, unknown(what, head, known))


def _set(table: Document, keys: list[str], value: Any) -> None:
    for key in keys[:-1]:
        key = find(key, table) or key
        if not isinstance(table.get(key), dict):
            table[key] = {}
        table = table[key]
    table[find(keys[-1], table) or keys[-1]] = value
