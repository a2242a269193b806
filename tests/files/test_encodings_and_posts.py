"""Files in older encodings, and files copied out of posts."""

from pathlib import Path

import pytest

import buckler
from buckler.files.formats.text import decoded

SAMPLES = Path(__file__).parent.parent / "samples"
ROSTER = "name,st,dx,weapon\n{},12,12,broadsword\n{},11,13,club\n"


def names(fight):
    return tuple(fighter.name for fighter in fight.fighters)


@pytest.mark.parametrize(
    "pair",
    [
        ("Gómez", "Ælin"),
        ("François", "Hélène"),
        ("Søren", "Þórr’s"),
        ("Açaí", "Müller"),
        ("Ö", "Ñu"),
    ],
)
def test_an_older_encoding_is_read_and_named(duel, pair):
    text = duel().replace("Ann", pair[0]).replace("Bob", pair[1])
    fight = buckler.parse_fight(text.encode("cp1252"), "f")
    roster = buckler.parse_roster(ROSTER.format(*pair).encode("cp1252"), "f", rules="tft")
    for read in (fight, roster, buckler.revise(fight, rules="tft")):
        assert names(read) == pair
        (warning,) = read.warnings
        assert warning.startswith("f is not Unicode, and was read as Western")
        assert f'"{pair[0]}", "{pair[1]}"' in warning


@pytest.mark.parametrize("name", ["Açaí", "Ö"])
@pytest.mark.parametrize(
    "text", ["name,st,dx\n{},9,9\nÑu,9,9\n", 'name = "{}"\nst = 12\ndx = 12\n']
)
def test_a_short_western_file_is_taken_for_nothing_else(text, name):
    assert decoded(text.format(name).encode("cp1252"), "f")[0] == text.format(name)


@pytest.mark.parametrize("name", ["François", "Françoise"])
def test_an_unknown_encoding_is_refused_at_any_length(name):
    with pytest.raises(buckler.FileError, match="save it as UTF-8"):
        buckler.parse_roster(ROSTER.format(name, "Bob").encode("mac_roman"), rules="tft")


@pytest.mark.parametrize(("name", "encoding"), [("Jiří", "cp1250"), ("Ольга", "cp1251")])
def test_a_name_that_is_misread_is_shown_as_it_was_read(name, encoding):
    roster = buckler.parse_roster(ROSTER.format("Ann", name).encode(encoding), rules="tft")
    assert f'"{names(roster)[1]}"; if that is wrong, save it as UTF-8' in roster.warnings[0]


@pytest.mark.parametrize(
    ("parse", "data"),
    [
        (buckler.parse_roster, "name,st,dx,weapon\nAnn,9,9,меч\nBob,9,9,club".encode("cp1251")),
        (buckler.parse_rules, b'\xef\xbb\xbfextends = "tft"  # \xe9cu'),
        (buckler.parse_fight, 'rules = "tft"\nfighters = "é"'.encode("cp1252")),
    ],
)
def test_a_refused_file_says_how_it_was_read_too(parse, data):
    with pytest.raises(buckler.FileError) as refused:
        parse(data, "f")
    assert str(refused.value).count("f: is not Unicode, and was read as Western") == 1


def test_the_encoding_of_any_file_in_a_chain_of_rules_is_told(duel, save):
    Path(save("base.toml", "")).write_bytes('extends = "tft"\n[armor."écu"]'.encode("cp1252"))
    rules = buckler.load_rules(save("house.toml", 'extends = "base.toml"'), {"out_at": 1})
    assert rules.warnings[0].startswith("base.toml is not Unicode")
    assert (
        buckler.load_fight(save("f", duel(top='rules = "house.toml"'))).warnings == rules.warnings
    )
    assert rules == type(rules).model_validate(rules.model_dump())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("pair", [("Åse", "Açaí"), ("Ωmega", "Иван"), ("Paweł", "€5"), ("A", "B")])
def test_unicode_is_never_taken_for_anything_else(pair, encoding):
    text = "name;st;dx\n{};9;9\n{};9;9\n".format(*pair)
    roster = buckler.parse_roster(text.encode(encoding), rules="tft")
    assert (names(roster), roster.warnings) == (pair, ())


POSTS = {
    "a fence": lambda text: f"```csv\n{text}```\n",
    "talk around a fence": lambda text: f"Here, try this:\n\n~~~\n{text}~~~\nIt's fun, I think.",
    "a fence on the same lines": lambda text: f"```{text.strip()}```",
    "tags on the same lines": lambda text: f"Bob wrote:\n[CODE]{text.strip()}[/CODE]\n",
    "a fence inside tags": lambda text: f"[code]\n```text\n{text}```\n[/code]",
    "a quoted mail": lambda text: "".join(f"> {line}\n" for line in text.splitlines()),
}


@pytest.mark.parametrize("post", POSTS)
@pytest.mark.parametrize(
    ("sample", "parse"),
    [
        ("rules-tft.toml", buckler.parse_rules),
        ("roster-party.toml", buckler.parse_roster),
        ("roster-tft.csv", lambda text: buckler.parse_roster(text, rules="tft-block")),
    ],
)
def test_a_file_in_a_post(post, sample, parse):
    text = (SAMPLES / sample).read_text(encoding="utf-8-sig")
    assert parse(POSTS[post](text)) == parse(text)


def test_a_fault_in_a_post_is_on_the_line_of_the_post(duel, faults):
    assert faults(POSTS["talk around a fence"](duel("hits = -1")))[0][:2] == (16, "Bob.hits")


def test_what_may_be_a_field_outside_the_fence_is_not_dropped(duel):
    assert buckler.parse_fight(f"```\n{duel()}```\nhits = 3").fighters[1].hits == 3


def test_a_markdown_table_is_a_roster():
    table = "| **Name** | ST | DX |\n|:---|--:|---|\n| Ann | 12 | 11 |\n| Bob | 11 | 13 |"
    roster = buckler.parse_roster(table, rules="tft")
    assert [(it.name, it.dx) for it in roster.fighters] == [("Ann", 11), ("Bob", 13)]


def test_toml_1_1_is_read(duel):
    fight = buckler.parse_fight(duel("[armor]\ncloth = {\n  stops = 2,\n}"))
    assert fight.rules.armor["cloth"].stops == 2


def test_a_stated_separator_in_a_fence():
    roster = buckler.parse_roster("```\nsep=:\nname:st:dx\nA:9:9\nB:9:9\n```", rules="tft")
    assert names(roster) == ("A", "B")
