"""The arguments and options that several commands take, and how results are printed."""

import json
import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from buckler.errors import UnreadableError
from buckler.words import fold, printable, quoted

if TYPE_CHECKING:
    from buckler.engine.schema import Fight


class MethodName(StrEnum):
    auto = "auto"
    exact = "exact"
    sample = "sample"


def _complete(names: list[str], typed: str) -> list[str]:
    from glob import escape, glob

    files = [path for path in glob(f"{escape(typed)}*") if path.lower().endswith(".toml")]
    return [name for name in names if name.startswith(typed)] + sorted(files)


def complete_fight(incomplete: str) -> list[str]:
    from buckler.files.catalog import example_fights

    return _complete(list(example_fights()), incomplete)


def complete_rules(incomplete: str) -> list[str]:
    from buckler.files.rules import rules_names

    return _complete(rules_names(), incomplete)


_FIGHT = typer.Argument(
    metavar="FIGHT",
    help="A fight file, or an example's name (see: buckler rules).",
    autocompletion=complete_fight,
    show_default=False,
)
FightArgument = Annotated[str, _FIGHT]
OptionalFight = Annotated[str | None, _FIGHT]
RulesOption = Annotated[
    str | None,
    typer.Option(
        "--rules",
        metavar="NAME_OR_PATH",
        help="Rules to use in place of the fight's own.",
        autocompletion=complete_rules,
    ),
]
OptionsOption = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="KEY=VALUE", help="Set a rules option. Repeatable."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
MethodOption = Annotated[
    MethodName,
    typer.Option(case_sensitive=False, help="auto is exact unless sampling is far quicker."),
]
FightsOption = Annotated[
    int | None, typer.Option(metavar="N", help="Fights to sample. Default: until --precision.")
]
PrecisionOption = Annotated[
    float, typer.Option(metavar="POINTS", help="Sample until wins are known to ± this, at 95%.")
]
SeedOption = Annotated[
    int | None, typer.Option(metavar="S", help="Makes the dice repeatable. Default: a new one.")
]
ThreadsOption = Annotated[
    int | None, typer.Option(metavar="N", help="Threads to work on. Default: every core.")
]


def parse_options(pairs: list[str] | None) -> dict[str, str]:
    options: dict[str, str] = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals or not key.strip():
            raise UnreadableError(f"--option {quoted(pair)}: write KEY=VALUE, as in out_at=1")
        if fold(key) in map(fold, options):
            raise UnreadableError(f"--option {quoted(key)} is given twice")
        options[key.strip()] = value.strip().strip("\"'")
    return options


def open_fight(fight: str, rules: str | None, options: list[str] | None) -> "Fight":
    """Load the fight that the command line names, and pass on its warnings."""
    from buckler.files.fight import load_fight

    loaded = load_fight(fight, rules=rules, options=parse_options(options))
    warn(*loaded.warnings)
    return loaded


def warn(*warnings: str) -> None:
    for warning in warnings:
        print(f"Warning: {printable(warning)}", file=sys.stderr)


def print_json(document: Any) -> None:
    """One line of ASCII, which reads the same in every locale."""
    print(json.dumps(document, allow_nan=False), flush=True)
