import re
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft4Validator

from buckler import load_fight, load_rules
from buckler.files import catalog

PLAYABLE = ["tft", "tft-simple-block", "tft-block", "iconoclast"]
CASES = sorted((Path(__file__).parent.parent / "cases").glob("*.toml"))


def uncommented(path):
    text = Path(path).read_text(encoding="utf-8")
    return re.sub(r"^# (?=\[|\w+ = )", "", text, flags=re.MULTILINE)


def test_the_shelf_lists_what_can_be_named(buckler, write, tmp_path):
    (tmp_path / "home").mkdir()
    write("home/rules/ours.toml", 'extends = "tft"\ndescription = "[red]Ours"')
    write("home/rules/broken.toml", "extends =")
    listing = buckler.json("rules")
    rules = {each["name"]: each for each in listing["rules"]}
    assert (rules["tft-block"]["source"], rules["ours"]["source"]) == ("built-in", "saved")
    assert "line 1" in rules["broken"]["error"]
    assert {"name": "duel", "title": "Ragnar and Wulf", "rules": "tft-block"} in listing["fights"]
    assert "ours (saved) [red]Ours" in buckler("rules").words


def test_rules_are_shown_resolved_with_their_matrix(buckler, write):
    write("house.toml", 'extends = "tft-block"\nmatrix.F = ["miss", "block", "block", "hit"]')
    shown = buckler("rules show house.toml --option blockers=swords-and-shields").words
    assert "S drop block hit double F miss block block hit" in shown
    assert "or with a sword" in shown
    assert "halberd pole, 2 hands 2d6 12" in shown
    assert buckler.json("rules show house.toml")["shields"]["large"]["defense"] == 2


@pytest.mark.parametrize("name", [*PLAYABLE, "percentile-block"])
def test_the_whole_toml_gives_the_same_rules(buckler, write, name):
    assert load_rules(write("whole.toml", buckler("rules show --toml", name).out)) == load_rules(
        name
    )


@pytest.mark.parametrize("name", [*PLAYABLE, "percentile-block"])
def test_new_rules_change_nothing_and_every_comment_can_be_used(buckler, write, name):
    buckler("rules new house --extends", name)
    unnamed = {"name", "description"}
    base = load_rules(name)
    assert load_rules("house.toml").model_dump(exclude=unnamed) == base.model_dump(exclude=unnamed)
    text = uncommented("house.toml")
    assert tomllib.loads(text)["options"]
    assert load_rules(write("all.toml", text)).options == base.options


@pytest.mark.parametrize("name", PLAYABLE)
def test_a_new_fight_runs_and_every_comment_can_be_used(buckler, write, name):
    assert buckler.json("rules new ours.toml --fight --rules", name)["file"] == "ours.toml"
    assert len(buckler.json("odds ours.toml")["pairings"]) == 2
    fight = load_fight(write("all.toml", uncommented("ours.toml")))
    assert (len(fight.fighters), fight.rules.name, fight.warnings) == (4, name, ())


def test_a_new_file_finds_rules_in_another_folder(buckler, write):
    write("house rules/ours.toml", 'extends = "tft"')
    Path("fights").mkdir()
    buckler("rules new fights/first.toml --fight --rules", "house rules/ours.toml")
    assert load_fight("fights/first.toml").rules.name == "ours"


def test_nothing_is_overwritten_or_left_half_made(buckler, write):
    assert "already exists" in buckler.refuses("rules new", write("house.toml", "mine"))
    assert Path("house.toml").read_text(encoding="utf-8") == "mine"
    assert "one exchange only" in buckler.refuses("rules new a --fight --rules percentile-block")
    assert not Path("a.toml").exists()


def faults(schema, text):
    return list(Draft4Validator(schema).iter_errors(tomllib.loads(text)))


def test_the_schemas_accept_every_file_that_we_have(buckler):
    fight, rules = (buckler.json("rules schema", kind) for kind in ("fight", "rules"))
    checks = [(fight, path) for path in [*CASES, *catalog.example_fights().values()]]
    checks += [
        (rules, path) for path in (catalog.built_in_rules() | catalog.example_rules()).values()
    ]
    for name in PLAYABLE:
        buckler(f"rules new {name}-rules --extends {name}")
        buckler(f"rules new {name}-fight --fight --rules {name}-rules.toml")
        checks += [(rules, f"{name}-rules.toml"), (fight, f"{name}-fight.toml")]
    for schema in (fight, rules):
        Draft4Validator.check_schema(schema)
    assert len(checks) > 40
    assert [path for schema, path in checks if faults(schema, uncommented(path))] == []


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("fight", 'rules = "tft"\nfighters = [{name = "A", st = 9}]'),
        ("fight", 'rules = "tft"\nfighters = [{name = "A", st = 0, dx = 9}]'),
        ("fight", 'rules = "tft"\nfighters = [{name = "A", pa = 9, combat = 9, trauma = 9}]'),
        ("fight", 'rules = "ours.toml"\nfighters = [{name = "A", st = 9, dx = 9, sheild = "x"}]'),
        ("rules", 'extends = "tft"\noptions.criticals = "pairs"'),
        ("rules", 'extends = "tft"\nmatrix.F = ["hit"]'),
        ("rules", 'extends = "tft"\nmatrix.F = ["hit", "hit", "hit", "parry"]'),
        ("rules", 'extends = "iconoclast"\nshields.large.stops = 1'),
        ("rules", 'description = "It extends nothing."'),
    ],
)
def test_the_schemas_mark_faults(buckler, kind, text):
    assert faults(buckler.json("rules schema", kind), text)
