"""Rules files: finding them, following `extends`, and laying changes over them."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from buckler import limits
from buckler.errors import FileError, Problem
from buckler.files import shelf
from buckler.files.fields import lookup, merge, take_format, tidy, validate
from buckler.files.text import decode, read_text
from buckler.files.toml import Source, parse_toml
from buckler.games import GAMES, Game, game_of
from buckler.games.schema import BaseRules, Complaint, Document
from buckler.words import find, printable, quoted, unknown

RulesLike = str | os.PathLike[str] | BaseRules
"""Rules by name, by path, or already loaded."""


def load_rules(rules: RulesLike, options: Mapping[str, Any] | None = None) -> BaseRules:
    """Rules by name (built-in, saved or example) or from a file, with `options` on top."""
    if not isinstance(rules, BaseRules):
        rules = named_rules(os.fspath(rules), Path(), Problem("", "rules", ""))
    return with_options(rules, options or {})


def parse_rules(text: str | bytes, file: str = "rules", folder: Path | None = None) -> BaseRules:
    """Rules from a file's content. Without a `folder`, `extends` cannot name a path."""
    return _resolve(parse_toml(decode(text, file), file), folder, ())


def rules_names() -> list[str]:
    """Every name that `load_rules` knows: built-in, then example, then saved."""
    return list(shelf.built_in_rules() | shelf.example_rules() | shelf.saved_rules())


def with_options(rules: BaseRules, options: Mapping[str, Any]) -> BaseRules:
    if not options:
        return rules
    source = Source("--option", {"options": dict(options)}, {})
    return _checked(game_of(rules), dump(rules), source, source.document, [])


def named_rules(
    name: object, folder: Path | None, asker: Problem, chain: tuple[str, ...] = ()
) -> BaseRules:
    """The rules that a field names. `asker` is that field, to blame if they cannot be had."""

    def refuse(cause: str) -> FileError:
        return FileError([asker._replace(cause=cause)])

    if not isinstance(name, str):
        raise refuse(f"must be the name of rules or a file, in quotes, not {quoted(name)}")
    if built_in := find(name, shelf.built_in_rules()):
        return _built_in(built_in)
    # Either slash, so that a folder of files moves between Windows and other systems.
    path = None if folder is None else folder / name.strip().replace("\\", "/")
    if path is not None and os.path.exists(path):
        folder = path.parent
    else:
        shelved = shelf.example_rules() | shelf.saved_rules()
        if known := find(name, shelved):
            path, folder = shelved[known], None
        elif not any(sign in name.lower() for sign in ("/", "\\", ".toml")):
            raise refuse(unknown("rules", name, rules_names()))
        elif path is None:
            raise refuse(
                f"{quoted(name)} is a path; here only built-in or saved rules can be named"
            )
        else:
            raise refuse(f"no such file: {printable(str(path))[:300]}")
    real = os.path.normcase(os.path.realpath(path))
    if real in chain:
        circle = " extends ".join(Path(each).name for each in (*chain[chain.index(real) :], real))
        raise refuse(f"the file extends itself: {printable(circle)}")
    if len(chain) >= limits.EXTENDS:
        raise refuse(f"the chain of extends is longer than the limit of {limits.EXTENDS} files")
    return _resolve(parse_toml(read_text(path), str(path)), folder, (*chain, real))


def dump(rules: BaseRules) -> Document:
    return rules.model_dump(mode="json", exclude_none=True)


def lay_over(game: Game, base: Document, layer: Document, out: list[Complaint]) -> BaseRules | None:
    """The rules that a tidied layer makes of `base`, or None with its faults in `out`."""
    rules = validate(game.schema.Rules, merge(base, layer), (), out)
    if rules:
        out.extend(game.schema.rule_faults(rules))
    return rules


@cache
def _built_in(name: str) -> BaseRules:
    path = shelf.built_in_rules()[name]
    return _resolve(parse_toml(read_text(path), path.name), None, ())


def _resolve(source: Source, folder: Path | None, chain: tuple[str, ...]) -> BaseRules:
    extends, game_name = lookup(source.document, "extends"), lookup(source.document, "game")
    game = GAMES.get(find(game_name, GAMES) or "") if isinstance(game_name, str) else None
    base: Document = {}
    complaints: list[Complaint] = []
    if extends is not None:
        parent = named_rules(extends, folder, source.problem(("extends",), ""), chain)
        if game_name is not None and game != game_of(parent):
            complaints.append((("game",), f"does not match {parent.name}, which it extends"))
        game, base = game_of(parent), dump(parent)
    elif game is None:
        raise FileError([_no_game(source, game_name)])
    base |= {"name": printable(Path(source.file).stem), "description": ""}
    return _checked(game, base, source, source.document, complaints)


def _checked(
    game: Game, base: Document, source: Source, layer: Document, complaints: list[Complaint]
) -> BaseRules:
    layer = tidy(game.schema.Rules, layer, (), complaints, also=("extends", "format"))
    layer.pop("extends", None)
    take_format(layer, complaints)
    rules = lay_over(game, base, layer | {"game": game.name}, complaints)
    if complaints or rules is None:
        raise FileError(in_order([source.problem(*complaint) for complaint in complaints]))
    return rules


def in_order(problems: list[Problem]) -> list[Problem]:
    return sorted(problems, key=lambda problem: problem.line or 0)


def _no_game(source: Source, game_name: object) -> Problem:
    if game_name is not None:
        return source.problem(("game",), unknown("game", str(game_name), GAMES))
    if lookup(source.document, "fighters") is not None:
        return source.problem((), "is a fight file, not a rules file")
    return source.problem(("extends",), 'is missing; begin with, say, extends = "tft-block"')
