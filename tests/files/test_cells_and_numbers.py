"""Single cells of a matrix, and numbers as programs and spreadsheets give them."""

import jsonschema
import numpy as np
import pytest

import buckler
from buckler.files.writing import differences, toml_text

OTHER = 'extends = "tft-block"\nmatrix.S = ["miss", "miss", "miss", "miss"]'


@pytest.mark.parametrize(
    "cell", ['[matrix]\nS.CS = "block"', '[Matrix.s]\ncs = "Block"', '[matrix]\nS = {CS = "block"}']
)
def test_a_cell_lies_over_the_row_of_whatever_rules(duel, cell):
    fight = buckler.parse_fight(duel(cell))
    assert fight.rules.matrix.S == ("block", "block", "hit", "double")
    under_other = buckler.revise(fight, rules=buckler.parse_rules(OTHER))
    assert under_other.rules.matrix.S == ("block", "miss", "miss", "miss")


def test_a_revised_cell_keeps_the_rest_of_the_fights_own_row(duel):
    fight = buckler.parse_fight(duel('[matrix]\nS = ["hit", "hit", "hit", "hit"]'))
    revised = buckler.revise(fight, changes={"matrix.S.F": "miss", "matrix.f.cf": "drop"})
    assert revised.rules.matrix.S == ("hit", "hit", "miss", "hit")
    assert revised.rules.matrix.F == ("drop", "block", "block", "drop")


def test_one_changed_cell_is_written_alone(duel):
    fight = buckler.revise(buckler.parse_fight(duel()), changes={"matrix.S.CS": "block"})
    base, other = buckler.load_rules("tft-block"), buckler.parse_rules(OTHER)
    assert differences(fight.rules, base) == {"matrix": {"S": ["block", "block", "hit", "double"]}}
    assert differences(fight.rules, base, cells=True) == {"matrix": {"S": {"CS": "block"}}}
    written = buckler.parse_fight(buckler.fight_text(fight), rules=other)
    assert written.rules.matrix.S == ("block", "miss", "miss", "miss")
    assert buckler.parse_rules(buckler.rules_text(fight.rules)).matrix == fight.rules.matrix


@pytest.mark.parametrize(
    ("cell", "field", "cause"),
    [
        ('S.F = "hti"', "matrix.S, cell F", 'did you mean "hit"?'),
        ('S.X = "hit"', "matrix.S.X", "choose from CS, S, F, CF"),
        ('S.cs = "hit"', "matrix.S.cs", "given twice"),
    ],
)
def test_a_faulty_cell_is_named_on_its_own_line(duel, faults, cell, field, cause):
    (problem,) = faults(duel(f'[matrix]\nS.CS = "block"\n{cell}'))
    assert problem[:2] == (15, field)
    assert cause in problem[2]


@pytest.mark.parametrize("ten", [np.int64(10), np.uint8(10), np.float32(10), 1e1, "1.00E+01"])
def test_a_whole_number_in_any_type(duel, ten):
    changes = {"Bob.dx": ten, "approach": ten, "Bob.count": ten, "Ann.charge": np.True_}
    fight = buckler.revise(buckler.parse_fight(duel()), changes=changes, options={"parry_dx": ten})
    ann, bob, *others = fight.fighters
    assert (bob.dx, fight.approach, len(others), fight.rules.options.parry_dx) == (10, 10, 9, 10)
    assert (type(bob.dx), ann.charge) == (int, True)
    assert buckler.parse_fight(toml_text(fight.origin.document)) == fight


@pytest.mark.parametrize("value", [np.float64(1.5), np.True_, float("nan"), "1.25e1", np.ones(2)])
def test_what_is_no_whole_number(duel, value):
    with pytest.raises(buckler.FileError, match="must be a whole number"):
        buckler.revise(buckler.parse_fight(duel()), changes={"Bob.dx": value})


@pytest.mark.parametrize(("row", "valid"), [({"CS": "hit"}, True), ({"X": "hit"}, False)])
def test_an_editors_schema_knows_single_cells(row, valid):
    validator = jsonschema.Draft4Validator(buckler.rules_schema())
    assert validator.is_valid({"extends": "tft", "matrix": {"S": row}}) == valid
