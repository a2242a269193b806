import csv
from fractions import Fraction

import pytest

from buckler import odds


def test_one_exchange_is_given_in_fractions(buckler):
    outcomes = buckler.json("odds --rules tft --attack 10")["outcomes"]
    assert outcomes["triple"] == {"p": 1 / 216, "fraction": "1/216"}
    assert outcomes["hit"]["fraction"] == "13/27"
    assert sum(Fraction(each["fraction"]) for each in outcomes.values()) == 1
    assert "hit 48.15% 13/27" in buckler("odds --rules tft --attack 10").words


@pytest.mark.parametrize(
    ("line", "rules", "asked"),
    [
        ("--attack 12 --defense 11", "tft-block", {"attack": 12, "defense": 11}),
        ("--attack −2 --defence 11", "tft-block", {"attack": -2, "defense": 11}),
        ("--rules tft --attack 12 --defend", "tft", {"attack": 12, "defend": True}),
        (
            "--attack 9 --defense 9 --ranged --option ranged_fumbles=false",
            "tft-block",
            {"attack": 9, "defense": 9, "ranged": True, "options": {"ranged_fumbles": False}},
        ),
        (
            "--rules percentile-block --attack 60 --defense 50",
            "percentile-block",
            {"attack": 60, "defense": 50},
        ),
    ],
)
def test_every_flag_reaches_the_odds(buckler, line, rules, asked):
    assert buckler.json(f"odds {line}") == odds(rules, **asked).to_json()


def test_tereks_three_reactions(buckler):
    line = "odds --rules iconoclast --damage 20 --defense 30"
    dodge = buckler.json(line)["reactions"]["dodge"]
    assert (dodge["success"]["fraction"], dodge["mean_damage"], dodge["beats"]) == ("1/10", 18, 2)
    assert "Mean damage 20.00 18.00 19.45 Beats lost 0 2 1" in buckler(line).words


def test_a_fight_has_every_pairing_but_shows_the_alike_once(buckler):
    assert len(buckler.json("odds wolves")["pairings"]) == 18
    shown = buckler("odds wolves").out
    assert shown.count(") on ") == 6
    assert "Wolf 1-3 (bite) on Sigrid" in shown


def test_the_bands_of_damage_leave_nothing_out(buckler):
    rows = [line.split() for line in buckler("odds wolves").out.splitlines()]
    sums = [sum(float(it[:-1]) for it in row[1:-1]) for row in rows if row[:1] == ["chance"]]
    assert sums == pytest.approx([100] * 6, abs=0.3)


def test_ranges_give_a_table(buckler):
    results = buckler.json("odds --attack 8..16 --defense 8..16:4 --csv odds.csv")["results"]
    assert [(it["attack"], it["defense"]) for it in results[2:4]] == [(8, 16), (9, 8)]
    assert results[13] == buckler.json("odds --attack 12 --defense 12")
    with open("odds.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [float(row["hit"]) for row in rows] == [it["outcomes"]["hit"]["p"] for it in results]
    assert len(buckler.json("odds --attack 12..12")["results"]) == 1


def test_a_grid_wider_than_the_screen_is_split_and_not_cut(buckler):
    shown = buckler("odds --rules iconoclast --damage 10,20 --defense 21..50").out
    assert max(map(len, shown.splitlines())) <= 80
    grid = shown.split("succeeds: Damage down")[1].split("Mean damage")[0]
    rows = [line.split() for line in grid.splitlines()]
    assert [cell for row in rows if row[:1] == ["20"] for cell in row[1:]] == [
        f"{chance}.0%" for chance in range(1, 31)
    ]


def test_what_does_nothing_is_said(buckler):
    ran = buckler("odds --rules tft --attack 9 --defense 9 --option Criticals=triples")
    assert "criticals has no effect under tft" in ran.err
    assert "the defense DX plays no part" in ran.words


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "give a fight or numbers"),
        ("--defense 11", "need --attack"),
        ("--damage 20 --defense 30", "add --rules iconoclast"),
        ("--rules iconoclast --damage 20 --defense 30 --ranged", "--ranged means nothing"),
        ("--attack 12 --defend", "blocking takes the place of Defend"),
        ("--rules percentile-block --attack 50", "give --defense"),
        ("duel --attack 12", "leave out --attack"),
        ("--attack 8-16", "a range such as 8..16"),
        ("--attack twelve", '--attack "twelve"'),
        ("--attack true", "a whole number"),
        ("--attack 99999999", "--attack must be within"),
        ("--attack 1..999999999", "too many values"),
        ("--attack 1..200 --defense 1..200", "limit of 10,000 cells"),
        ("--attack 9 --rules tft-blok", 'did you mean "tft-block"?'),
    ],
)
def test_a_bad_question_is_refused(buckler, line, cause):
    assert cause in buckler.refuses(f"odds {line}")
