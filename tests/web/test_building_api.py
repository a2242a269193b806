"""What a fight is built from: drafts, uploads, saved fighters and saved rules."""

import os
import shutil
import tomllib
from itertools import chain, repeat
from pathlib import Path
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buckler import BucklerError, FileError, load_fight, load_rules, parse_fight
from buckler.files import saved
from buckler.files.catalog import example_fights
from buckler.web import access
from buckler.web.drafts import check_fields, check_file

SAMPLES = Path(__file__).parent / "saved"
FIGHT = """rules = "tft-block"
[[fighters]]
name = "Gómez"
ST = 12
dx = "12"
weapon = "Broadsword"
[[fighters]]
name = "Orc"
count = 2
st = 11
dx = 10
armour = "Half Plate"
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKLER_HOME", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_an_upload_is_read_in_any_encoding(server, encoding):
    content = FIGHT.replace("\n", "\r\n").encode(encoding)
    draft = server.http.post("/api/fights/read?file=Inn.toml", content=content).json()
    assert draft["fields"]["title"] == "Inn"
    assert draft["fields"]["fighters"] == [
        {"name": "Gómez", "st": 12, "dx": 12, "weapon": "broadsword"},
        {"name": "Orc", "st": 11, "dx": 10, "armor": "half-plate", "count": 2},
    ]


@pytest.mark.parametrize("name", example_fights())
def test_a_fight_comes_out_of_the_builder_as_it_went_in(name):
    fields = check_file(example_fights()[name].read_bytes(), name).fields
    draft = check_fields(fields)
    assert parse_fight(draft.text) == parse_fight(draft.standalone) == load_fight(name)


def test_a_drafts_problems_name_their_fields_and_the_form_still_comes():
    fields = tomllib.loads(FIGHT) | {"weapons": {"flail": {"damage": "2d", "kind": "axe"}}}
    fields["fighters"][1] |= {"dx": "quick"}
    draft = check_fields(fields)
    assert [problem.path for problem in draft.problems] == [["fighters", 1, "dx"]]
    weapon = next(field for field in draft.form.fighter if field.path == ["weapon"])
    assert weapon.choices["flail"] == "flail (2d6)"


KEYS = ["rules", "fighters", "name", "st", "dx", "weapon", "weapons", "options", "count", "title"]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=2), st.booleans())
def test_any_json_gives_a_file_or_problems(changes, in_fighter):
    fields = tomllib.loads(FIGHT)
    (fields["fighters"][1] if in_fighter else fields).update(changes)
    draft = check_fields(fields)
    assert draft.problems or parse_fight(draft.text).fighters


def test_rules_are_saved_and_then_named_but_never_by_a_path(server, tmp_path):
    text = 'extends = "tft-block"\n[shields.large]\ndefense = 5\n'
    file = tmp_path / "house.toml"
    file.write_text(text, encoding="utf-8")
    by_path = FIGHT.replace("tft-block", file.as_posix())
    reply = server.http.post("/api/encounters", json={"fight": by_path})
    assert (reply.status_code, reply.json()["problems"][0]["path"]) == (422, ["rules"])
    extends = f'extends = "{file.as_posix()}"'
    assert server.http.post("/api/rules?name=x", content=extends).status_code == 422

    reply = server.http.post("/api/rules?name=house.toml", content=text.encode("utf-16"))
    assert (reply.status_code, reply.json()["source"]) == (201, "saved")
    by_name = FIGHT.replace("tft-block", "house")
    assert server.http.post("/api/encounters", json={"fight": by_name}).json()["rules"] == "house"
    standalone = server.http.post("/api/fights/read", content=by_name).json()["standalone"]
    assert [server.http.delete("/api/rules/house").status_code for _ in "12"] == [204, 404]
    assert parse_fight(standalone).rules.shields["large"].defense == 5


@pytest.mark.parametrize("name", ["../up", "a/b", "a\\b", "CON", "", "TFT Block", "x" * 61, "a.b"])
def test_a_name_that_is_taken_or_is_no_files_name_is_refused(home, name):
    with pytest.raises(BucklerError):
        saved.save_rules(name, load_rules("tft"))
    assert not list(home.rglob("*.toml"))


def test_saved_rules_may_be_replaced_by_rules_that_extend_them(home):
    saved.save_rules("House", load_rules("tft-block", {"parry_dx": -1}))
    assert saved.save_rules("house", load_rules("house", {"out_at": 1})) == "House"
    options = load_rules("house").options
    assert (options.parry_dx, options.out_at) == (-1, 1)


def test_a_saved_fighter_brings_his_own_gear(server):
    fields = check_file(example_fights()["wolves"].read_bytes(), "wolves").fields
    for _ in range(2):
        wolf = server.http.post("/api/fighters", json={"fields": fields, "fighter": 3}).json()
    assert server.http.get("/api/fighters").json()["fighters"].count(wolf) == 1
    fight = tomllib.loads(FIGHT) | wolf["gear"]
    fight["fighters"].append(wolf["fighter"])
    assert parse_fight(check_fields(fight).text).fighters[-1].weapon == "bite"
    deletions = [server.http.delete(f"/api/fighters/{wolf['id']}").status_code for _ in "12"]
    assert deletions == [204, 404]
    assert (
        server.http.post("/api/fighters", json={"fields": fields, "fighter": 4}).status_code == 422
    )


def test_a_fighter_saved_in_format_1_is_read_and_a_newer_one_is_named(home):
    (home / "fighters").mkdir()
    text = (SAMPLES / "fighter-format-1.toml").read_text(encoding="utf-8")
    (home / "fighters" / "old.toml").write_text(text, encoding="utf-8")
    (home / "fighters" / "new.toml").write_text(
        text.replace("t = 1\n", "t = 2\n"), encoding="utf-8"
    )
    [wolf], [fault] = saved.saved_fighters()
    assert (wolf.fighter["name"], list(wolf.gear["weapons"])) == ("Ælin's wolf", ["bite"])
    assert "new.toml" in fault and "upgrade" in fault


def test_a_saved_fighter_edited_by_hand_reads_like_a_clean_one(home):
    (home / "fighters").mkdir()
    text = (SAMPLES / "fighter-format-1.toml").read_text(encoding="utf-8")
    edited = text.replace("hands = 1", 'Hands = "1"').replace("natural", "Natural")
    for name, content in (("clean", text), ("edited", edited.replace("[w", "[W")), ("empty", "")):
        (home / "fighters" / f"{name}.toml").write_text(content, encoding="utf-8")
    [one, other], [fault] = saved.saved_fighters()
    assert one[1:] == other[1:] and fault.endswith("must hold one fighter")


def test_links_saved_in_format_1_still_work(home):
    access.grant("k3f9", ())
    [file] = (home / "links").iterdir()
    shutil.copy(SAMPLES / "links-format-1.json", file)
    assert access.find_link("k3f9.sample-token").fighters == ("f:0", "f:2")


def test_a_data_directory_that_cannot_be_written_is_named(home):
    (home / "fighters").touch()
    fight = load_fight("duel")
    with pytest.raises(FileError, match="cannot be saved"):
        saved.save_fighter(fight.rules, fight.fighters[0])


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("mine.txt", "mine"),
        ("house (1).toml", "house (1)"),
        ("Bob's rules.TOML.txt", "Bob's rules"),
        ("my.house v1.2.toml", "my house v1.2"),
        ("50% #2 & more?.toml", "50% #2 & more"),
        ("Go\u0301mez नियम.toml", "Gómez नियम"),
    ],
)
def test_rules_are_named_after_any_ordinary_file(server, file, name):
    reply = server.http.post("/api/rules", params={"name": file}, content='extends = "tft"')
    assert (reply.status_code, reply.json()["name"]) == (201, name)
    for named in (name, file):
        draft = server.http.post("/api/fights/read", content=FIGHT.replace("tft-block", named))
        assert draft.json()["fields"]["rules"] == name
    assert server.http.delete(f"/api/rules/{quote(name)}").status_code == 204


def test_only_when_asked_to_does_a_save_refuse_a_taken_name(server):
    def save(name, query=""):
        fields = {"rules": "tft", "fighters": [{"name": name, "st": 9, "dx": 9}]}
        replies = (
            server.http.post(f"/api/rules?name={name}{query}", content='extends = "tft"'),
            server.http.post(f"/api/fighters?{query}", json={"fields": fields, "fighter": 0}),
        )
        return {(reply.status_code, reply.json().get("taken")) for reply in replies}

    assert save("Straße", "&replace=false") == {(201, None)}
    assert save("STRASSE", "&replace=false") == {(409, "Straße")}
    assert save("STRASSE") == {(201, None)}
    server.http.delete("/api/rules/Straße")


def test_a_fault_elsewhere_never_gives_a_saved_fighter_other_gear(server):
    fields = tomllib.loads(FIGHT) | {"Weapons": {"broadsword": {"damage": "5d"}}}
    body = {"fields": fields | {"options": {"parry_dx": "x"}}, "fighter": 0}
    gear = server.http.post("/api/fighters", json=body).json()["gear"]
    assert gear["weapons"]["broadsword"]["damage"] == "5d6"
    fields["Weapons"]["broadsword"]["st"] = "x"
    reply = server.http.post("/api/fighters", json={"fields": fields, "fighter": 0})
    assert reply.json()["problems"][0]["path"] == ["weapons", "broadsword", "st"]


@pytest.mark.parametrize("value", [0, "x"])
def test_a_stated_option_stays_in_the_form_under_rules_that_ignore_it(value):
    draft = check_fields(tomllib.loads(FIGHT) | {"rules": "tft", "options": {"parry_dx": value}})
    assert ["parry_dx"] in [option.path for option in draft.form.options]


def test_a_file_that_windows_holds_open_is_waited_for_and_then_named(home, monkeypatch):
    def replace(draft, path):
        if next(held):
            error = PermissionError(13, "Access is denied")
            error.winerror = 5
            raise error
        real(draft, path)

    real, held = os.replace, chain([True, True, False], repeat(True))
    monkeypatch.setattr(os, "replace", replace)
    monkeypatch.setattr(saved.time, "sleep", lambda seconds: None)
    saved.save_rules("house", load_rules("tft"))
    with pytest.raises(FileError, match="another program has it open"):
        saved.save_rules("house", load_rules("tft-block"))
    assert load_rules("house").defense == "stock"
    assert [path.name for path in (home / "rules").iterdir()] == ["house.toml"]
