"""Whom a player's link gives, through undo, second fights and older formats."""

import pytest
from table.playing import add, hurt
from table.test_formats import restore, shown
from web.conftest import Server
from web.test_api import Table

from buckler.table import Store

SPY = add("Assassin") | {"hidden": True}


def mine(http, player):
    view = http.get(f"{player}/view").json()
    return [it["name"] for it in view["fighters"] if it["mine"]]


def test_a_link_gives_nothing_of_whoever_takes_its_fighters_place(server):
    table = Table(server, "duel")
    table.change("overrules", overrule=add("Squire"))
    squire = table.link("Squire")
    table.change("undo")
    table.change("redo")
    assert mine(server.http, squire) == ["Squire"]
    table.change("undo")
    table.change("overrules", overrule=SPY)
    table.change("overrules", overrule={"do": "turn", "fighter": "Assassin"})
    assert "Assassin" not in server.http.get(f"{squire}/view").text
    assert table.send(f"{squire}/steps", answer="wait").status_code == 403
    (link,) = server.http.get(f"{table.url}/links").json()
    assert (link["fighters"], link["absent"]) == ([], 1)
    assert squire not in (table.link("Assassin"), table.link())


def test_a_link_follows_to_a_second_fight_wherever_it_is_started(server):
    table = Table(server, "wolves")
    sigrid, orm, first = table.link("Sigrid"), table.link("Orm"), table.state["id"]
    table.change("overrules", overrule=hurt("Wolves", "Ragnar", "Orm"))
    with Store(server.home) as store:
        second = store.again(first, "wolves")
        while second.revision < table.state["revision"]:
            second.overrule({"do": "note", "text": "Rain."})
        seen = {"seen": second.revision}
        store.open(first).overrule({"do": "note", "text": "A look back."})
    for query, status in (({}, 200), ({"encounter": first}, 200), ({"encounter": second.id}, 204)):
        assert server.http.get(f"{sigrid}/view", params=seen | query).status_code == status
    assert (mine(server.http, sigrid), mine(server.http, orm)) == (["Sigrid"], [])
    assert table.send(f"{sigrid}/steps?encounter={first}", answer="wait").status_code == 409
    server.http.delete(table.url)
    table.url = f"/api/encounters/{second.id}"
    assert (table.link("Sigrid"), mine(server.http, sigrid)) == (sigrid, ["Sigrid"])
    server.http.delete(f"{table.url}/links/{orm.rpartition('/')[2]}")
    assert server.http.get(f"{orm}/view").status_code == 403
    server.http.delete(table.url)
    assert server.http.get(f"{sigrid}/view").status_code == 403


@pytest.fixture(scope="module")
def older(tmp_path_factory):
    home = tmp_path_factory.mktemp("older")
    restore(home, 1)
    running = Server(home)
    yield running
    running.stop()


def player(name):
    return f"/player/{shown(1)['links'][name]}"


@pytest.mark.parametrize(
    ("link", "fighters"),
    [("Ragnar", ["Ragnar"]), ("onlooker", []), ("hidden", ["Thief"]), ("leaking", [])],
)
def test_a_link_of_format_1_gives_whom_it_was_made_for(older, link, fighters):
    assert mine(older.http, player(link)) == fighters
    assert "Assassin" not in older.http.get(f"{player(link)}/view").text


def test_a_link_of_format_1_never_gives_a_newcomer(older):
    with Store(older.home) as store:
        undone, discarded = (
            store.open(shown(1)["encounters"][f"link-{it}"]["id"]) for it in ("undone", "discarded")
        )
        undone.redo()
        assert mine(older.http, player("undone")) == ["Squire"]
        undone.undo()
        for name, encounter in (("undone", undone), ("discarded", discarded)):
            encounter.overrule(add("Newcomer"))
            assert mine(older.http, player(name)) == []


def test_links_of_format_2_open(tmp_path, monkeypatch):
    from buckler.web import access

    restore(tmp_path, 2)
    monkeypatch.setenv("BUCKLER_HOME", str(tmp_path))
    link, second = (
        access.find_link(shown(2)["links"]["Hound"]),
        shown(2)["encounters"]["tft-second"],
    )
    with Store() as store:
        assert store.campaigns.present(link.encounter) == second["id"]
        view = store.open(second["id"]).player_view(link.fighters)
    assert [it["name"] for it in view["fighters"] if it["mine"]] == ["Ælin", "Hound"]
