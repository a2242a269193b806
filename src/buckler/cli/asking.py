"""The options that the designer's commands share: which rules, which attack, how to work."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from buckler.cli.shared import MethodName, complete_rules, parse_options, warn
from buckler.words import find

if TYPE_CHECKING:
    from buckler.games.schema import BaseRules

USUAL_RULES = "tft-block"

RangedOption = Annotated[bool, typer.Option("--ranged", help="TFT: the attack is ranged.")]
DefendOption = Annotated[bool, typer.Option("--defend", help="Rules tft: the defender Defends.")]
UsualRules = Annotated[
    str | None,
    typer.Option(
        "--rules",
        metavar="NAME_OR_PATH",
        help=f"The rules in force. Default, if no fight names any: {USUAL_RULES}.",
        autocompletion=complete_rules,
    ),
]
SeveralRules = Annotated[
    list[str] | None,
    typer.Option(
        "--rules", metavar="NAME_OR_PATH", help="Repeatable.", autocompletion=complete_rules
    ),
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask scheduler's cluster.")
]


def keywords(
    method: MethodName, fights: int | None, precision: float, seed: int | None, threads: int | None
) -> dict[str, Any]:
    """The flags that say how to analyze, as `analyze` takes them."""
    sample = {"fights": fights, "precision": precision, "seed": seed}
    return {"method": method.value, "threads": threads} | sample


def open_rules(rules: str | None, options: list[str] | None) -> "BaseRules":
    """Load the rules that the command line names, and warn of options that do nothing."""
    from buckler.files.rules import load_rules
    from buckler.games import game_of

    stated = parse_options(options)
    loaded = load_rules(USUAL_RULES if rules is None else rules, stated)
    names = [name for name, _ in loaded.options if find(name, stated)]
    idle = game_of(loaded).schema.idle(loaded, names)
    warn(*(f"{name} has no effect under {loaded.name}" for name in idle))
    return loaded
