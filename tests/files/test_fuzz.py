"""Whatever is read gives a result or one of our own errors."""

import re
import tomllib
from contextlib import suppress
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

import buckler
from buckler.dice import parse_dice
from buckler.errors import BucklerError, FileError
from buckler.files.formats.toml import parse_toml
from buckler.files.writing import toml_text
from buckler.words import printable

TEXTS = [
    re.sub(r'"rules-(\w+).toml"', r'"\1"', path.read_text(encoding="utf-8")).replace(
        "flail", "club"
    )
    for kind in ("fight", "rules")
    for path in sorted((Path(__file__).parent.parent / "samples").glob(f"{kind}-*.toml"))
]
WORDS = sorted({word for text in TEXTS for word in re.findall(r"\w+", text)} | {"game", "none"})
SIGNS = [*"[]{}=,.#\"'\\\n “”‘’−［\u2028\ud800\0", '"""', "[[", "]]", "1e999", "1979-05-27", "nan"]
KEYS = st.sampled_from(WORDS) | st.text(max_size=3)
SCALARS = KEYS | st.integers(-2, 20) | st.integers() | st.booleans() | st.dates()
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner), max_leaves=4
)


def read_as_both(text):
    for parse in (buckler.parse_fight, buckler.parse_rules):
        try:
            parse(text)
        except FileError as error:
            assert error.problems
            assert all(printable(str(each)) == str(each) for each in error.problems)


@settings(max_examples=300)
@given(st.text("0123456789dD%+-− x²", max_size=9) | st.text())
def test_dice(text):
    with suppress(BucklerError):
        dice = parse_dice(text)
        assert parse_dice(str(dice)) == dice


@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf"]), st.binary())
def test_any_bytes(mark, data):
    read_as_both(mark + data)


@settings(max_examples=300)
@given(
    st.sampled_from(TEXTS),
    st.lists(st.tuples(st.integers(0, 400), st.sampled_from([*SIGNS, *WORDS, ""])), max_size=4),
)
def test_a_mangled_file(text, edits):
    tokens = re.findall(r"\w+|.", text, re.S)
    for place, token in edits:
        tokens[place % len(tokens)] = token
    read_as_both("".join(tokens))


def tables_in(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from tables_in(inner)


@settings(max_examples=300)
@given(st.sampled_from(TEXTS), st.data())
def test_any_value_in_any_field(text, data):
    document = tomllib.loads(text)
    for _ in range(2):
        table = data.draw(st.sampled_from(list(tables_in(document))))
        table[data.draw(st.sampled_from([*table, "game"]) | KEYS)] = data.draw(VALUES)
    read_as_both(toml_text(document))


@given(st.dictionaries(st.text(st.sampled_from("ab .\"'“’#=[\\")), st.text() | st.integers()))
def test_strict_toml_is_read_as_it_is(document):
    assert parse_toml(toml_text(document), "file").document == document


@given(
    st.sampled_from(["wolves", "cade-and-terek"]),
    st.dictionaries(
        st.lists(st.sampled_from(["Wolf", "Wolf 2", "Cade"]) | KEYS, max_size=3).map(".".join),
        VALUES,
        max_size=3,
    ),
)
def test_any_change(example, changes):
    fight = buckler.load_fight(example)
    with suppress(FileError):
        assert len(buckler.revise(fight, changes=changes).sides) > 1
