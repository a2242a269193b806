"""`buckler compare`."""

from buckler.cli import shared
from buckler.cli.asking import SeveralRules, keywords
from buckler.cli.output import ChartOption, CsvOption, FormatOption, Output, ReportOption
from buckler.errors import IllegalError


def command(
    fight: shared.FightArgument,
    rules: SeveralRules = None,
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
    """The same fight under two or more rules.

    With one --rules, those are set against the fight's own. With none, a TFT fight is run under
    the base game, the simple Block and the full Block.

    \b
    Examples:
      buckler compare duel
      buckler compare duel --rules house.toml
      buckler compare wolves --rules tft --rules tft-block --chart wolves.png
    """
    from buckler.cli.work import Progress, work
    from buckler.files.rules import RulesLike, load_rules
    from buckler.games.card import card_of
    from buckler.shown import Shown

    output = Output(json, format, chart, report, csv)
    compared: list[RulesLike] = list(rules or ())
    loaded = shared.open_fight(fight, rules[0] if rules and len(rules) > 1 else None, option)
    own = (loaded.origin and loaded.origin.base) or loaded.rules
    if len(compared) == 1:
        compared.insert(0, own)
    elif not compared:
        compared = [load_rules(name) for name in card_of(own).COMPARED]
        compared += [own] * (own not in compared)
    if len(compared) < 2:
        raise IllegalError(
            f"name the rules to compare {own.name} with, as in --rules house.toml; "
            f"to start such a file: buckler rules new house.toml --extends {own.name}"
        )

    def task(progress: Progress) -> Shown:
        from buckler.analysis.compare import compare

        how = keywords(method, fights, precision, seed, threads)
        return compare(loaded, compared, **how, progress=progress)

    output.show(work("Comparing", task))
