"""`buckler tournament`."""

from enum import StrEnum
from typing import Annotated

import typer

from buckler.cli import shared
from buckler.cli.asking import USUAL_RULES, SchedulerOption, SeveralRules
from buckler.cli.output import ChartOption, CsvOption, FormatOption, Output, ReportOption


class Builds(StrEnum):
    default = "default"
    all = "all"


def command(
    roster: Annotated[
        str | None,
        typer.Argument(
            metavar="[ROSTER]",
            help="A fight file, a CSV of fighters, or an example. Default: TFT's starting builds.",
            show_default=False,
        ),
    ] = None,
    rules: SeveralRules = None,
    option: shared.OptionsOption = None,
    points: Annotated[int, typer.Option(metavar="N", help="ST + DX of the starting builds.")] = 24,
    builds: Annotated[
        Builds,
        typer.Option(
            case_sensitive=False,
            help="default keeps to weapons that need the build's full ST or 1 less.",
        ),
    ] = Builds.default,
    charge: Annotated[
        bool, typer.Option("--charge", help="Starting builds with a pole weapon charge.")
    ] = False,
    threads: shared.ThreadsOption = None,
    scheduler: SchedulerOption = None,
    json: shared.JsonOption = False,
    format: FormatOption = None,
    chart: ChartOption = None,
    report: ReportOption = None,
    csv: CsvOption = None,
) -> None:
    """Every build against every other, each duel exact.

    The rules are a fight file's own, or tft-block; a CSV needs --rules.

    With two --rules, it also says who gains and who loses. If it is stopped, the same command
    goes on from there.

    \b
    Examples:
      buckler tournament --rules tft-block
      buckler tournament --rules tft --rules tft-block --points 20 --chart change.png
      buckler tournament roster.csv --rules iconoclast --csv ranking.csv
    """
    from buckler.cli.work import Progress, work
    from buckler.shown import Shown

    output = Output(json, format, chart, report, csv, inputs=[roster])
    options = shared.parse_options(option)

    def task(progress: Progress) -> Shown:
        from buckler.analysis.jobs.cluster import cluster
        from buckler.analysis.studies.tournament import tournament

        with cluster(scheduler) as executor:
            return tournament(
                rules or (USUAL_RULES if roster is None else None),
                roster,
                points=points,
                builds=builds.value,
                charge=charge,
                options=options,
                threads=threads,
                executor=executor,
                progress=progress,
            )

    output.show(work("Duelling", task, resumes=True))
