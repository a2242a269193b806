"""`buckler advise`."""

from typing import Annotated

import typer

from buckler.cli import shared
from buckler.cli.output import ChartOption, CsvOption, FormatOption, Output, ReportOption


def command(
    fight: shared.FightArgument,
    fighter: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whom to advise. Default: each in turn.")
    ] = None,
    rules: shared.RulesOption = None,
    option: shared.OptionsOption = None,
    json: shared.JsonOption = False,
    format: FormatOption = None,
    chart: ChartOption = None,
    report: ReportOption = None,
    csv: CsvOption = None,
) -> None:
    """Best play in a duel, as a chart that a player can use.

    \b
    Examples:
      buckler advise cade-and-terek --fighter Terek
      buckler advise duel --rules tft --report advice.html
    """
    from buckler.cli.work import Progress, work
    from buckler.shown import Shown

    output = Output(json, format, chart, report, csv)
    loaded = shared.open_fight(fight, rules, option)

    def task(progress: Progress) -> Shown:
        from buckler.analysis.studies.advise import advise

        return advise(loaded, fighter, progress=progress)

    output.show(work("Solving", task))
