"""`buckler analyze`."""

from buckler.cli import shared
from buckler.cli.asking import keywords
from buckler.cli.output import ChartOption, CsvOption, FormatOption, Output, ReportOption


def command(
    fight: shared.FightArgument,
    rules: shared.RulesOption = None,
    option: shared.OptionsOption = None,
    method: shared.MethodOption = shared.MethodName.auto,
    fights: shared.FightsOption = None,
    precision: shared.PrecisionOption = 0.1,
    seed: shared.SeedOption = None,
    threads: shared.ThreadsOption = None,
    json: shared.JsonOption = False,
    format: FormatOption = None,
    chart: ChartOption = None,
    report: ReportOption = None,
    csv: CsvOption = None,
) -> None:
    """Who wins a fight, how often and how fast.

    \b
    Examples:
      buckler analyze duel
      buckler analyze wolves --seed 1 --report wolves.html
      buckler analyze my-fight.toml --rules tft --option out_at=1
    """
    from buckler.cli.work import Progress, work
    from buckler.shown import Shown

    output = Output(json, format, chart, report, csv)
    loaded = shared.open_fight(fight, rules, option)

    def task(progress: Progress) -> Shown:
        from buckler.analysis.analyze import analyze

        how = keywords(method, fights, precision, seed, threads)
        return analyze(loaded, **how, progress=progress)

    output.show(work("Analyzing", task))
