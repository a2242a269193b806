"""`buckler odds`."""

from typing import Annotated

import typer

from buckler.cli.asking import DefendOption, RangedOption, UsualRules, open_rules_and_base
from buckler.cli.output import ChartOption, CsvOption, FormatOption, Output, ReportOption
from buckler.cli.shared import (
    JsonOption,
    OptionalFight,
    OptionsOption,
    open_fight,
    parse_options,
)
from buckler.errors import BucklerError, IllegalError, TooLargeError, UnreadableError
from buckler.words import quoted


def command(
    fight: OptionalFight = None,
    rules: UsualRules = None,
    option: OptionsOption = None,
    attack: Annotated[
        str | None, typer.Option(metavar="DX", help="TFT: the final attack DX, or a range: 8..16.")
    ] = None,
    defense: Annotated[
        str | None,
        typer.Option(
            "--defense",
            "--defence",
            metavar="N",
            help="The final defense DX or Target, or a range. TFT: without it, he cannot block.",
        ),
    ] = None,
    damage: Annotated[
        str | None, typer.Option(metavar="N", help="Iconoclast: the blow's damage, or a range.")
    ] = None,
    ranged: RangedOption = False,
    defend: DefendOption = False,
    json: JsonOption = False,
    format: FormatOption = None,
    chart: ChartOption = None,
    report: ReportOption = None,
    csv: CsvOption = None,
) -> None:
    """Exact odds of one attack or reaction, or of a fight's attacks.

    \b
    Examples:
      buckler odds --attack 12 --defense 11
      buckler odds --attack 8..16 --defense 8..16 --chart odds.png
      buckler odds --rules iconoclast --damage 20 --defense 30
      buckler odds wolves
    """
    from buckler.analysis.fight.attacks import fight_odds, odds_table

    output = Output(json, format, chart, report, csv)
    asked = {"attack": attack, "defense": defense, "damage": damage}
    numbers = {name: _values(name, text) for name, text in asked.items() if text is not None}
    if fight is not None:
        if given := [*numbers, *["ranged"] * ranged, *["defend"] * defend]:
            raise IllegalError(f"a fight has its own numbers; leave out --{given[0]} or the fight")
        return output.show(fight_odds(open_fight(fight, rules, option)))
    if not numbers and rules is None:
        raise IllegalError("give a fight or numbers, as in: buckler odds --attack 12 --defense 11")
    if rules is None and attack is None and damage is not None:
        raise IllegalError("--damage is for Iconoclast; add --rules iconoclast")
    table = odds_table(
        open_rules_and_base(rules, option)[1],
        options=parse_options(option),
        attack=numbers.get("attack"),
        defense=numbers.get("defense"),
        damage=numbers.get("damage"),
        ranged=ranged,
        defend=defend,
    )
    # What was asked decides the JSON's shape, so that 12..12 is a table too.
    ranges = any(sign in (text or "") for text in asked.values() for sign in ("..", "…"))
    output.show(table if ranges or len(table.results) > 1 else table.results[0])


def _values(name: str, text: str) -> list[int]:
    from buckler.analysis.studies.axes import read_axes

    try:
        values = read_axes({name: text})[name]
    except TooLargeError:
        raise TooLargeError(f"--{name} {quoted(text)} has too many values") from None
    except BucklerError:
        values = ()
    numbers = [value for value in values if type(value) is int]
    if not values or len(numbers) < len(values):
        raise UnreadableError(
            f"--{name} {quoted(text)}: write a whole number, a range such as 8..16 or 10..90:10, "
            f"or a list such as 9,12"
        )
    return numbers
