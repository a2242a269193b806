"""`buckler compare`."""

from buckler.cli import shared
from buckler.cli.asking import PRECISION, SeveralRules, keywords, warn_of_idle_flags
from buckler.cli.output import ChartOption, CsvOption, FormatOption, Output, ReportOption
from buckler.errors import IllegalError


def command(
    fight: shared.FightArgument,
    rules: SeveralRules = None,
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
    """The same fight under two or more rules.

    With one --rules, those are set against the fight's own. With none, a TFT fight is run under
    the base game, the simple Block and the full Block.

    \b
    Examples:
      buckler compare duel
      buckler compare duel --rules house.toml
      buckler compare wolves --rules tft --rules tft-block --chart wolves.png
    """
    from buckler.analysis.fight.results import Comparison
    from buckler.cli.work import Progress, work
    from buckler.files.checks.warnings import shared_warnings
    from buckler.files.fight import load_fight, revise
    from buckler.files.rules import RulesLike, load_rules
    from buckler.files.writing import nearest_built_in
    from buckler.games import game_of
    from buckler.reports.repeat import base_rules, command_line

    output = Output(json, format, chart, report, csv)
    compared: list[RulesLike] = list(rules or ())
    first = rules[0] if rules and len(rules) > 1 else None
    loaded = load_fight(fight, rules=first, options=shared.parse_options(option))
    # Such as which file was read. The rest wait until it is known under which rules they hold.
    shared.warn(*(it for it in loaded.warnings if it not in revise(loaded).warnings))
    own = base_rules(loaded)
    if len(compared) == 1:
        compared.insert(0, own)
    elif not compared:
        compared = [load_rules(name) for name in game_of(own).card.COMPARED]
        compared += [own] * (own not in compared)
    if len(compared) < 2:
        start = ["rules", "new", "house.toml", "--extends", nearest_built_in(own).name]
        raise IllegalError(
            f"name the rules to compare {own.name} with, as in --rules house.toml; "
            f"to start such a file: {command_line(start)}"
        )
    how = keywords(method, fights, precision, seed, threads)

    def task(progress: Progress) -> Comparison:
        from buckler.analysis.fight.compare import compare

        return compare(loaded, compared, **how, progress=progress)

    result = work("Comparing", task)
    shared.warn(*shared_warnings([each.fight for each in result.results]))
    warn_of_idle_flags(how, result.results)
    output.show(result)
