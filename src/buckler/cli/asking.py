"""The options that the designer's commands share: which rules, which attack, how to work."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from buckler.cli.shared import MethodName, complete_rules, parse_options, warn

if TYPE_CHECKING:
    from buckler.analysis.fight.results import Analysis
    from buckler.engine.schema import BaseRules

USUAL_RULES = "tft-block"
PRECISION = 0.1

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


def warn_of_idle_flags(how: dict[str, Any], results: Iterable["Analysis"]) -> None:
    """Name those of the `keywords` that were given, and made no difference to these results."""
    given = [f"--{name}" for name in ("fights", "seed") if how[name] is not None]
    given += ["--precision"] * (how["precision"] != PRECISION)
    if given and all(each.method == "exact" for each in results):
        warn(f"the answer is exact, so {', '.join(given)} had no effect; see --method sample")
    elif {"--fights", "--precision"} <= {*given}:
        warn("--fights sets the size of the sample, so --precision had no effect")


def open_rules(rules: str | None, options: list[str] | None) -> "BaseRules":
    """Load the rules that the command line names, and warn of options that do nothing."""
    return open_rules_and_base(rules, options)[0]


def open_rules_and_base(
    rules: str | None, options: list[str] | None
) -> tuple["BaseRules", "BaseRules"]:
    """As `open_rules`, with the same rules without the options."""
    from buckler.files.labels import idle_options
    from buckler.files.rules import load_rules

    stated, base = parse_options(options), load_rules(USUAL_RULES if rules is None else rules)
    loaded = load_rules(base, stated)
    warn(*base.warnings, *idle_options(loaded, stated))
    return loaded, base
