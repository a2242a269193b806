"""Fights whose answers were worked out apart from buckler."""

import json
from math import sqrt
from pathlib import Path

import pytest

import buckler

CASES = Path(__file__).parent.parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
FIGHTS = 200_000


def load(name):
    return buckler.load_fight(CASES / f"{name}.toml")


def test_every_case_has_its_answer():
    assert {path.stem for path in CASES.glob("*.toml")} == set(EXPECTED)


@pytest.mark.parametrize("name", [name for name, it in EXPECTED.items() if it["method"] == "exact"])
def test_exact(name):
    result = buckler.analyze(load(name)).to_json()
    for field, value in EXPECTED[name].items():
        assert result[field] == pytest.approx(value, abs=1e-8), field


def test_full_size_is_exact_too():
    result = buckler.analyze(load("ico-full-size"))
    assert result.method == "exact"
    assert result.score["Josef"] == pytest.approx(0.852628374150, abs=1e-8)


@pytest.mark.parametrize("name", EXPECTED)
def test_sampled(name):
    expected = EXPECTED[name]
    result = buckler.analyze(load(name), method="sample", fights=FIGHTS, seed=2)
    error = 4 * 0.5 * sqrt(1 / FIGHTS + 1 / expected.get("fights", float("inf")))
    assert (result.method, result.fights, result.seed, result.unfinished) == (
        "sample",
        FIGHTS,
        2,
        0,
    )
    for field in {"score", "win", "draw", "stalemate"} & set(expected):
        assert getattr(result, field) == pytest.approx(expected[field], abs=error), field
    if "mean_rounds" in expected:
        assert abs(result.mean_rounds - expected["mean_rounds"]) < 2.2 * result.rounds_error
