"""The public functions, given what a notebook has to hand."""

import inspect
import json
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np
import pytest

import buckler
from buckler import BucklerError, analyze, compare, load_fight, load_rules, odds_table, sweep
from buckler.files.catalog import example_fights

DUEL = load_fight("duel")
FIGHT = buckler.fight_text(DUEL)
GOOD = {
    "advise": {"fight": DUEL},
    "analyze": {"fight": DUEL},
    "anydice_program": {"rules": "tft-block", "attack": 12},
    "cluster": {"address": " "},
    "compare": {"fight": DUEL, "rules": ["tft", "tft-block"]},
    "fight_odds": {"fight": DUEL},
    "fight_starter": {"rules": "tft"},
    "fight_text": {"fight": DUEL},
    "load_fight": {"path": "duel"},
    "load_roster": {"roster": "duel"},
    "load_rules": {"rules": "tft"},
    "odds": {"rules": "tft-block", "attack": 12},
    "odds_table": {"rules": "tft-block", "attack": 12},
    "parse_fight": {"text": FIGHT},
    "parse_roster": {"text": FIGHT},
    "parse_rules": {"text": 'extends = "tft"'},
    "revise": {"fight": DUEL},
    "rules_card": {"rules": "tft"},
    "rules_starter": {"extends": "tft"},
    "rules_text": {"rules": "tft"},
    "sweep": {"fight": DUEL, "vary": "Ragnar.dx=9"},
    "tournament": {"rules": "tft", "roster": DUEL},
}
WRONG = [2.5, object(), [[None]], {1: 2}, np.eye(2), b"\xff\0"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKLER_HOME", str(tmp_path))


@pytest.mark.parametrize("name", GOOD)
def test_a_wrong_type_is_refused_in_words(name):
    function, accepted = getattr(buckler, name), []
    for argument in inspect.signature(function).parameters:
        for value in WRONG[argument in ("precision", "timeout") :]:
            try:
                result = function(**GOOD[name] | {argument: value})
                if isinstance(result, AbstractContextManager):
                    result.__enter__()
            except BucklerError as error:
                assert len(str(error)) < 400
            else:
                accepted.append((argument, value))
    assert accepted == []


@pytest.mark.parametrize("fight", ["duel", example_fights()["duel"]])
def test_a_fight_goes_by_name_or_path(fight):
    assert analyze(fight) == analyze(DUEL) == sweep(fight, "approach=0").points[0].result
    assert compare(fight, ["tft", "tft-block"]).results[1] == analyze(DUEL)
    assert buckler.fight_odds(fight) == buckler.fight_odds(DUEL)
    assert buckler.advise(fight, "Wulf") == buckler.advise(DUEL, "Wulf")


def test_numbers_may_be_numpys_or_powers_of_ten():
    given = {"fights": 1e3, "seed": np.int64(3), "threads": np.uint8(1), "precision": np.float32(1)}
    plain = analyze(DUEL, method="sample", fights=1000, seed=3)
    results = [
        analyze(DUEL, method="sample", **given),
        compare(DUEL, np.array(["tft", "tft-block"]), method="sample", **given).results[1],
        sweep(DUEL, {"approach": np.arange(1)}, method="sample", **given).points[0].result,
    ]
    assert {json.dumps(each.to_json()) for each in results} == {json.dumps(plain.to_json())}
    with pytest.raises(BucklerError, match=r"fights must be a whole number, not 10\.5"):
        analyze(DUEL, fights=10.5)


def test_values_come_from_any_iterable():
    def ways():
        return [
            np.arange(9, 11),
            (dx for dx in (9, 10)),
            np.linspace(9, 10, 2),
            {9: 0, 10: 0}.keys(),
        ]

    table = json.dumps(odds_table("tft-block", attack=[9, 10], defense=11).to_json())
    for values in ways():
        found = odds_table("tft-block", attack=values, defense=np.int8(11), ranged=np.False_)
        assert json.dumps(found.to_json()) == table
    for values in ways():
        assert sweep(DUEL, [("Ragnar.dx", values)]) == sweep(DUEL, "Ragnar.dx=9,10")
    assert sweep(DUEL, {"Ragnar.dx": np.int64(9)}).axes == {"Ragnar.dx": (9,)}


def test_rules_are_values_of_a_sweep_and_namesakes_are_told_apart(tmp_path):
    path = tmp_path / "house.toml"
    path.write_text('extends = "tft"\noptions.out_at = 1')
    edited = [load_rules("tuned-block", {"parry_dx": dx}) for dx in (-1, -6)]
    values = ["tft-block", load_rules("tft-block", {"criticals": "triples"}), *edited, path]
    result = sweep(DUEL, {"rules": values})
    assert result.axes["rules"] == (
        "tft-block",
        "tft-block (criticals = triples)",
        "tuned-block",
        "tuned-block (2)",
        str(path),
    )
    wins = [analyze(buckler.revise(DUEL, rules=each)).win for each in values]
    assert [point.result.win for point in result.points] == wins
    assert len(json.loads(json.dumps(result.to_json()))["results"]) == 5


def test_rows_of_the_matrix_are_values_of_a_sweep():
    rows = [["drop", "block", "hit", "double"], ["block", "hit", "hit", "triple"]]
    result = sweep(DUEL, {"matrix.S": rows})
    assert [each["values"]["matrix.S"] for each in result.to_json()["results"]] == rows
    assert result.points[1].result == analyze(buckler.revise(DUEL, changes={"matrix.S": rows[1]}))
    assert result == sweep(DUEL, "matrix.S=[drop,block,hit,double], [block, hit, hit, triple]")
    assert sweep(DUEL, {"matrix.S": np.array(rows)}) == result


def test_a_sweep_over_rules_carries_only_the_cell_that_was_edited():
    other = buckler.parse_rules(
        'extends = "tft-block"\nmatrix.S = ["miss", "miss", "miss", "miss"]'
    )
    edited = buckler.revise(DUEL, changes={"matrix.S.CS": "hit"})
    for fight in (edited, buckler.parse_fight(buckler.fight_text(edited))):
        there = sweep(fight, {"rules": [other]}).points[0].result.fight
        assert list(there.rules.matrix.S) == ["hit", "miss", "miss", "miss"]


def test_a_tournament_takes_paths_and_tells_namesakes_apart(tmp_path):
    paths = [tmp_path / folder / "house.toml" for folder in "ab"]
    for path, base in zip(paths, ("tft", "tft-block"), strict=True):
        path.parent.mkdir()
        path.write_text(f'extends = "{base}"')
    result = buckler.tournament(iter(paths), Path(example_fights()["duel"]))
    assert result.summary.startswith("From house to house (2), ")


def test_endless_lists_meet_their_limits():
    endless = iter(lambda: "tft", None)
    with pytest.raises(BucklerError, match="at most 500 rules"):
        compare(DUEL, endless)
    with pytest.raises(BucklerError, match="one or two"):
        buckler.tournament(endless)
    with pytest.raises(BucklerError, match="limit of 10,000"):
        odds_table("tft", attack=iter(int, 1))
