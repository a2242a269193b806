"""`buckler analyze`."""

from buckler.cli import shared
from buckler.cli.asking import PRECISION, keywords, warn_of_idle_flags
from buckler.cli.output import ChartOption, CsvOption, FormatOption, Output, ReportOption


def command(
    fight: shared.FightArgument,
    rules: shared.RulesOption = None,
    option: shared.OptionsOption = None,
    method: shared.MethodOption = shared.MethodName.auto,
    fights: shared.FightsOption = None,
    precision: shared.PrecisionOption = PRECISION,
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
    from buckler.analysis.fight.results import Analysis
    from buckler.cli.work import Progress, work

    output = Output(json, format, chart, report, csv)
    loaded = shared.open_fight(fight, rules, option)
    how = keywords(method, fights, precision, seed, threads)

    def task(progress: Progress) -> Analysis:
        from buckler.analysis.fight.analyze import analyze

        return analyze(loaded, **how, progress=progress)

    result = work("Analyzing", task)
    warn_of_idle_flags(how, [result])
    output.show(result)
