"""`buckler sweep`."""

from typing import Annotated

import typer

from buckler.cli import shared
from buckler.cli.asking import SchedulerOption, keywords
from buckler.cli.output import ChartOption, CsvOption, FormatOption, Output, ReportOption


def command(
    fight: shared.FightArgument,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD=VALUES",
            help="A fighter's field, an option or a gear value; a range or a list. Once or twice.",
        ),
    ] = None,
    rules: shared.RulesOption = None,
    option: shared.OptionsOption = None,
    method: shared.MethodOption = shared.MethodName.auto,
    fights: shared.FightsOption = None,
    precision: shared.PrecisionOption = 0.1,
    seed: shared.SeedOption = None,
    threads: shared.ThreadsOption = None,
    scheduler: SchedulerOption = None,
    json: shared.JsonOption = False,
    format: FormatOption = None,
    chart: ChartOption = None,
    report: ReportOption = None,
    csv: CsvOption = None,
) -> None:
    """The result as one or two fields vary, and where it is even.

    \b
    Examples:
      buckler sweep duel --vary Ragnar.dx=8..16
      buckler sweep duel --vary shields.large.defense=0..4 --vary criticals=doubles,triples
      buckler sweep cade-and-terek --vary Terek.combat=10..70:10 --chart terek.svg
    """
    from buckler.cli.work import Progress, work
    from buckler.shown import Shown

    output = Output(json, format, chart, report, csv)
    loaded = shared.open_fight(fight, rules, option)

    def task(progress: Progress) -> Shown:
        from buckler.analysis.cluster import cluster
        from buckler.analysis.sweep import sweep

        how = keywords(method, fights, precision, seed, threads)
        with cluster(scheduler) as executor:
            return sweep(loaded, vary or (), **how, executor=executor, progress=progress)

    output.show(work("Sweeping", task, resumes=True))
