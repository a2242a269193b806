"""docs/files.md lists the fields, defaults and words that the schemas have."""

import json
import re
from pathlib import Path
from typing import Literal, get_args, get_origin

import pytest

from buckler.engine.schema import BaseFighter
from buckler.games import GAMES

TFT, ICONOCLAST = GAMES["tft"].schema, GAMES["iconoclast"].schema
PAGE = (Path(__file__).parents[2] / "docs" / "files.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"^##+ ([^\n]*)\n(.*?)(?=^##|\Z)", PAGE, re.M | re.S))


def rows(*headings):
    text = "".join(SECTIONS[heading] for heading in headings)
    found = re.findall(r"^\| `(\w+)` \| ?(.*?) \|(.*)\|$", text, re.M)
    return {name: (default, meaning) for name, default, meaning in found}


def words_of(annotation):
    return get_args(annotation) if get_origin(annotation) is Literal else ()


@pytest.mark.parametrize(
    ("model", "headings"),
    [
        (TFT.Fighter, ("Every fighter", "TFT fighters")),
        (TFT.Options, ("TFT options",)),
        (TFT.Weapon, ("TFT weapons",)),
        (TFT.Shield, ("TFT shields",)),
        (TFT.Armor, ("TFT armor",)),
        (ICONOCLAST.Fighter, ("Every fighter", "Iconoclast fighters")),
        (ICONOCLAST.Options, ("Iconoclast options",)),
        (ICONOCLAST.Weapon, ("An Iconoclast weapon",)),
        (ICONOCLAST.Shield, ("An Iconoclast shield",)),
        (ICONOCLAST.Layer, ("Iconoclast armor and cover",)),
    ],
)
def test_a_table_of_fields(model, headings):
    listed = rows(*headings)
    assert set(listed) == {*model.model_fields, *["count"] * issubclass(model, BaseFighter)}
    for name, field in model.model_fields.items():
        default, meaning = listed[name]
        assert (default == "required") == (field.is_required() and name != "side"), name
        if isinstance(field.default, int | str):
            assert default == f"`{json.dumps(field.default)}`", name
        assert all(f'`"{word}"`' in default + meaning for word in words_of(field.annotation)), name


def test_the_top_of_a_rules_file_and_the_matrix():
    tables = {"options", "matrix", "weapons", "shields", "armor"}
    fields = {*TFT.Rules.model_fields, *ICONOCLAST.Rules.model_fields, "extends", "format"}
    assert set(rows("Rules files")) == fields - tables
    assert tuple(re.findall(r'`"(\w+)"`', SECTIONS["The matrix"])) == words_of(TFT.Outcome)
