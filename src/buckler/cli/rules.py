"""`buckler rules`."""

import os
from json import dumps
from pathlib import Path
from typing import Annotated, Literal

import typer

import buckler
from buckler.cli import shared
from buckler.cli.saving import save
from buckler.cli.shared import JsonOption, OptionsOption, complete_rules, print_json
from buckler.errors import IllegalError
from buckler.words import find, printable

group = typer.Typer()


@group.callback(invoke_without_command=True)
def rules(context: typer.Context, json: JsonOption = False) -> None:
    """List the rules and example fights; show or start a file.

    \b
    Examples:
      buckler rules
      buckler rules show tft-block
      buckler rules new house.toml
    """
    shared.list_by_default(context, json, listing)


@group.command("list")
def listing(json: JsonOption = False) -> None:
    """The rules and example fights that can be named.

    \b
    Example:
      buckler rules list
    """
    from buckler.reports.formats import terminal
    from buckler.reports.rules import catalog_json, catalog_report

    if json:
        print_json(catalog_json())
    else:
        terminal.show(catalog_report(catalog_json()))


@group.command()
def show(
    name: Annotated[str, typer.Argument(metavar="NAME_OR_PATH", autocompletion=complete_rules)],
    option: OptionsOption = None,
    toml: Annotated[
        bool, typer.Option("--toml", help="Print a rules file that extends no other.")
    ] = False,
    json: JsonOption = False,
) -> None:
    """Rules in full, with all that they extend worked in.

    \b
    Examples:
      buckler rules show tft-block
      buckler rules show house.toml --toml
    """
    from buckler.reports.formats import terminal
    from buckler.reports.rules import rules_report

    if toml and json:
        raise IllegalError("--json and --toml both say what to print; give one of them")
    loaded = shared.open_rules(name, option)[0]
    if json:
        print_json(loaded.model_dump(mode="json"))
    elif toml:
        print(buckler.rules_text(loaded, whole=True), end="", flush=True)
    else:
        terminal.show(rules_report(loaded))


@group.command()
def new(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="It is never overwritten.")],
    fight: Annotated[
        bool, typer.Option("--fight", help="Start a fight file, not a rules file.")
    ] = False,
    base: Annotated[
        str,
        shared.rules_flag("The rules that it extends, or that the fight is under.", "--extends"),
    ] = shared.USUAL_RULES,
    json: JsonOption = False,
) -> None:
    """Start a commented rules file or fight file of your own.

    \b
    Examples:
      buckler rules new house.toml --extends tft-simple-block
      buckler rules new fight.toml --fight --rules iconoclast
    """
    from buckler.reports.repeat import command_line

    file = Path(os.path.expanduser(file))
    if not file.suffix and not os.path.isdir(file):
        file = file.with_suffix(".toml")
    starter = buckler.fight_starter if fight else buckler.rules_starter
    save(file, starter(_seen_from(file, base), file.parent).encode(), overwrite=False)
    if json:
        return print_json({"file": str(file), "kind": "fight" if fight else "rules"})
    step = command_line(["analyze", file] if fight else ["rules", "show", file])
    print(printable(f"Saved {file}. Edit it, then try: {step}"))


@group.command()
def schema(
    kind: Annotated[Literal["fight", "rules"], typer.Argument(case_sensitive=False)],
    json: JsonOption = False,
) -> None:
    """The JSON Schema of a fight file or a rules file, for an editor.

    \b
    Example:
      buckler rules schema fight > fight.schema.json
    """
    document = buckler.fight_schema() if kind == "fight" else buckler.rules_schema()
    print(dumps(document, indent=None if json else 2), flush=True)


def _seen_from(file: Path, rules: str) -> str:
    """What `file` must call the rules: a path in a file is relative to that file."""
    from buckler.files.catalog import built_in_rules

    if find(rules, built_in_rules()) or not os.path.exists(rules):
        return rules
    try:
        path = os.path.relpath(os.path.realpath(rules), os.path.realpath(file.parent))
    except ValueError:  # On Windows, no relative path leads to another drive.
        path = os.path.abspath(rules)
    return Path(path).as_posix()
