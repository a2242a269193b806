"""`buckler sweep`."""

from typing import Annotated

import typer

from buckler.cli import shared
from buckler.cli.asking import PRECISION, SchedulerOption, keywords, warn_of_idle_flags
from buckler.cli.output import ChartOption, CsvOption, FormatOption, Output, ReportOption
from buckler.words import fold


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
    precision: shared.PrecisionOption = PRECISION,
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
      buckler sweep duel --vary shields.large.defense=0..4 --vary "criticals=doubles,triples"
      buckler sweep cade-and-terek --vary Terek.combat=10..70:10 --chart terek.svg
    """
    from buckler.analysis.studies.sweep import Sweep, sweep
    from buckler.cli.work import Progress, work

    output = Output(json, format, chart, report, csv)
    loaded = shared.open_fight(fight, rules, option)
    how = keywords(method, fights, precision, seed, threads)

    def task(progress: Progress) -> Sweep:
        from buckler.analysis.jobs.cluster import cluster

        with cluster(scheduler) as executor:
            return sweep(loaded, vary or (), **how, executor=executor, progress=progress)

    result = work("Sweeping", task, resumes=True)
    varied = [fold(field).removeprefix("options.") for field in result.axes]
    fixed = {key: f"--option {key}" for key in shared.parse_options(option)}
    for key, flag in (fixed | ({"rules": "--rules"} if rules else {})).items():
        if fold(key) in varied:
            shared.warn(f"--vary sets {key} at every point, so {flag} had no effect")
    warn_of_idle_flags(how, (point.result for point in result.points))
    output.show(result)
