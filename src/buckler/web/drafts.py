"""A fight while it is being built: what is wrong with it so far, and its file once nothing is."""

from pydantic import BaseModel, Field

from buckler.errors import FileError, IllegalError, Problem
from buckler.files.fields import FORMAT, lookup, tidy
from buckler.files.fight import read_fight
from buckler.files.fighters import read_fighter
from buckler.files.rules import dump, lay_over, named_rules
from buckler.files.text import decode
from buckler.files.toml import parse_toml
from buckler.files.writing import differences, fight_document, fighter_table, toml_text
from buckler.games import game_of
from buckler.games.schema import BaseRules, Document, Fight, Origin, read_name
from buckler.web.failures import Fault, faults
from buckler.web.forms import FightForm, fight_form


class Draft(BaseModel):
    """A fight as checked. With no `problems`, it can be played."""

    problems: list[Fault] = []
    warnings: list[str] = []
    fields: Document | None = Field(None, description="Its fields, spelled as the forms do.")
    text: str = Field("", description="Its fight file, which may name saved rules.")
    standalone: str = Field("", description="A fight file that needs no other file.")
    form: FightForm | None = None


def rules_by_name(name: object) -> BaseRules:
    """Built-in or saved rules. A request can never name a path."""
    return named_rules(name, None, Problem("fight", "rules", "", None, ("rules",)))


def fight_from(fields: Document) -> Fight:
    """A fight from a fight file's fields, as a form sends them."""
    return read_fight(Origin("fight", fields, {}, None))


def rules_in(fields: Document) -> tuple[BaseRules, BaseRules]:
    """The rules that a fight's fields name, and those with its tables on top if they are sound."""
    base = rules_by_name(lookup(fields, "rules"))
    game, whole = game_of(base), dump(base)
    tables = {name: table for name, table in fields.items() if isinstance(whole.get(name), dict)}
    layer = tidy(game.schema.Rules, tables, (), [])
    return base, lay_over(game, whole, layer, []) or base


def check_fields(fields: Document) -> Draft:
    return _check(Origin("", fields, {}, None), Draft())


def check_file(data: bytes, file: str) -> Draft:
    """Check a file as it was saved. If it is text at all, the draft holds it for mending."""
    draft = Draft()
    try:
        draft.text = decode(data, file)
        return _check(Origin(*parse_toml(draft.text, file), None), draft)
    except FileError as error:
        draft.problems = faults(error)
        return draft


def _check(origin: Origin, draft: Draft) -> Draft:
    try:
        fight = read_fight(origin)
    except FileError as error:
        draft.problems = faults(error)
        if not any(problem.path[:1] in ((), ("rules",)) for problem in error.problems):
            base, rules = rules_in(origin.document)
            draft.form = fight_form(rules, base)
        return draft
    base = rules_in(origin.document)[0]
    fighters = {"fighters": [_table(fight, it) for it in lookup(origin.document, "fighters")]}
    named = lookup(origin.document, "rules")
    head = {"format": FORMAT, "title": fight.title, "rules": named, "approach": fight.approach}
    stated = {key: value for key, value in head.items() if value}
    draft.fields = stated | differences(fight.rules, base) | fighters
    draft.text = toml_text(draft.fields)
    draft.standalone = toml_text(fight_document(fight) | fighters)
    draft.form, draft.warnings = fight_form(fight.rules, base), list(fight.warnings)
    try:
        game_of(base).schema.require_playable(fight.rules)
    except IllegalError as error:
        draft.problems = [Fault(field="rules", path=["rules"], cause=str(error))]
    return draft


def _table(fight: Fight, stated: Document) -> Document:
    """A fighter's table in its plain spelling. Three goblins stay one table with a count."""
    group = read_fighter(fight.rules, stated, (), [])
    first = group[0].model_copy(update={"name": read_name(lookup(stated, "name"))})
    return fighter_table(fight.rules, first) | ({"count": len(group)} if len(group) > 1 else {})
