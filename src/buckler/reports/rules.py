"""Rules as people read them: the shelf of names, one set in full, and its card for the table."""

from collections.abc import Iterator
from math import sqrt

from buckler.analysis.odds import odds, odds_table
from buckler.errors import FileError
from buckler.files import shelf
from buckler.files.fight import parse_fight
from buckler.files.rules import RulesLike, load_rules, rules_names
from buckler.files.text import read_text
from buckler.files.writing import differences, nearest_built_in
from buckler.games import game_of
from buckler.games.card import anydice_of, card_of
from buckler.games.schema import BaseRules, Document
from buckler.reports import html
from buckler.reports.document import Block, Heading, Items, Report, Table, Text
from buckler.reports.odds import axes, grids, laid_out
from buckler.reports.recipe import recipe, rules_files, rules_label, value_text
from buckler.reports.results import render
from buckler.shown import Format
from buckler.words import printable

# How many lines of the card fill its page at the usual size of type.
_LINES_A_PAGE = 112
_TYPE_POINTS = 9.0


def shelf_json() -> Document:
    """The rules and the fights that can be named without a path."""
    shelves = {
        "built-in": shelf.built_in_rules(),
        "saved": shelf.saved_rules(),
        "example": shelf.example_rules(),
    }
    rules = []
    for name in rules_names():
        entry = {"name": name, "source": next(it for it in shelves if name in shelves[it])}
        try:
            loaded = load_rules(name)
            rules.append(entry | {"game": loaded.game, "description": loaded.description})
        except FileError as error:
            rules.append(entry | {"error": str(error)})
    fights = []
    for name, path in shelf.example_fights().items():
        fight = parse_fight(read_text(path), path.name, path.parent)
        fights.append({"name": name, "title": fight.title, "rules": fight.rules.name})
    return {"rules": rules, "fights": fights}


def shelf_report(listing: Document) -> Report:
    rules = [
        [
            each["name"] + " (saved)" * (each["source"] == "saved"),
            each.get("description", "Cannot be read; buckler rules show NAME says why."),
        ]
        for each in listing["rules"]
    ]
    fights = [[each["name"], each["rules"], each["title"]] for each in listing["fights"]]
    things_to_try = [
        ["buckler rules show tft-block", "one set of rules in full"],
        ["buckler rules new house.toml", "start rules of your own"],
        ["buckler rules new fight.toml --fight", "start a fight of your own"],
    ]
    return Report(
        "Rules",
        [
            Table((), rules, labels=2),
            Heading("Example fights"),
            Table((), fights, labels=3),
            Heading("To try"),
            Table((), things_to_try, labels=2),
        ],
    )


def rules_report(rules: BaseRules) -> Report:
    """The rules with everything that they extend worked in."""
    fields = type(rules.options).model_fields
    idle = game_of(rules).schema.idle(rules, fields)
    options = [
        [name, value_text(value), fields[name].description or ""]
        for name, value in rules.options
        if name not in idle
    ]
    blocks = [block for section in _sections(rules) for block in section]
    table = Table(["Option", "Value", "Meaning"], options, labels=3)
    return Report(rules_label(rules), [Text(_about(rules)), *blocks, Heading("Options"), table])


def rules_card(rules: RulesLike, format: Format = "html") -> str:
    """The rules in force with their usual odds. As `html`, it prints on one page."""
    loaded = load_rules(rules)
    title = f"{game_of(loaded).title}: {rules_label(loaded)}"
    sections = [*_sections(loaded), *_odds(loaded)]
    if format != "html":
        names, files = rules_files([loaded])
        blocks = [Text(_about(loaded)), *(block for section in sections for block in section)]
        again = recipe(files, ["export", "card", "--rules", names[0]])
        return render(Report(title, blocks, None, lambda: again), format)
    lines = sum(_lines(block) for section in sections for block in section)
    # Lines shrink with the type and, once there is room for another column, so do their widths.
    columns = 2 if lines < 1.4 * _LINES_A_PAGE else round(2 * sqrt(lines / _LINES_A_PAGE) + 0.1)
    size = _TYPE_POINTS * min(1.2, _LINES_A_PAGE / lines * columns / 2, 2.4 / columns)
    body = "\n".join(f"<section>{html.blocks_html(section, 2)}</section>" for section in sections)
    head = html.element("h1", title) + html.element("p", _about(loaded))
    style = f".card {{ columns: {columns}; font-size: {size:.2f}pt; }}\n"
    return html.whole_page(title, f'{head}\n<div class="card">\n{body}\n</div>', "card.css", style)


def anydice_program(
    rules: RulesLike,
    *,
    attack: int | None = None,
    defense: int | None = None,
    damage: int | None = None,
    ranged: bool = False,
    defend: bool = False,
) -> str:
    """An AnyDice program of the exchange or reaction that `odds` answers for these numbers."""
    loaded = load_rules(rules)
    answer = odds(
        loaded, attack=attack, defense=defense, damage=damage, ranged=ranged, defend=defend
    )
    # A backslash would end the comment.
    label = printable(rules_label(loaded)).replace("\\", "/")
    program = anydice_of(loaded).program(loaded, answer.question)
    return f"\\ {label}, from buckler. Change the first numbers to try others. \\\n{program}\n"


def _about(rules: BaseRules) -> str:
    base = nearest_built_in(rules)
    changed = ", ".join(differences(rules, base))
    told = f" It differs from {base.name} in: {changed}." if changed else ""
    return f"{rules.description}{told}".strip() or f"The same as {base.name}."


def _sections(rules: BaseRules) -> Iterator[list[Block]]:
    for section in card_of(rules).sections(rules):
        blocks: list[Block] = [Heading(section.title)]
        if section.rows:
            blocks.append(Table(section.head, section.rows, section.labels))
        yield [*blocks, Items(section.lines)] if section.lines else blocks


def _odds(rules: BaseRules) -> Iterator[list[Block]]:
    usual = card_of(rules).usual_odds(rules)
    table = odds_table(
        rules, attack=usual.get("attack"), damage=usual.get("damage"), defense=usual.get("defense")
    )
    first = table.results[0]
    down, across = axes(first)
    grid = grids(first)[0]
    key = f"{down} down, {across} across." if "defense" in usual else f"By {down}."
    yield [Heading(grid.title), laid_out(table, grid, brief=True), Text(key, quiet=True)]


def _lines(block: Block) -> float:
    match block:
        case Table(_, rows):
            return 1.5 + sum(1 + sum(map(len, row)) // 52 for row in rows)
        case Items(lines):
            return sum(1 + len(line) // 60 for line in lines)
    return 1.6
