"""What a game gets that is only a schema, a machine and tactics."""

import asyncio
import io
import json
import sys
from fractions import Fraction

import httpx
import numpy as np
import pytest
from toy import CUDGELS

import buckler
from buckler import limits
from buckler.analysis.fight import sample
from buckler.analysis.fight.outlook import outlook
from buckler.cli.app import run
from buckler.engine.exchanges import Odds
from buckler.errors import FileError, IllegalError
from buckler.fast import by_machine, fast_path
from buckler.files.writing import fight_text
from buckler.games import game_of
from buckler.jit.sampling import UNFINISHED, new_run, new_tally
from buckler.table import Store
from buckler.web.app import create_app


@pytest.fixture
def command(cudgels, tmp_path, monkeypatch, capsys):
    """Run a command beside `fight.toml`, and return its exit status and all that it printed."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "fight.toml").write_text(fight_text(cudgels(Bob={"tactics": "parry"})))
    (tmp_path / "house.toml").write_text('extends = "cudgels"\noptions.parry_bonus = 2\n')

    def command(line, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as stop:
            run(line.split())
        return stop.value.code, " ".join("".join(capsys.readouterr()).split())

    return command


def test_the_odds_of_an_attack_follow_the_defenders_habit(cudgels):
    ann, bob = buckler.fight_odds(cudgels(Bob={"tactics": "parry", "padding": 1})).pairings
    third = Fraction(1, 3)
    assert (ann.attack, ann.defense, bob.attack, bob.defense) == (4, 3, 3, None)
    assert ann.outcomes["block"] == Fraction(1, 2)
    assert ann.damage == {0: 1 - 2 * third**2, 1: third**2, 2: third**2}
    assert bob.outcomes == {"miss": Fraction(1, 2), "hit": Fraction(1, 2)}


def test_plain_odds_are_those_that_tft_works_out():
    fight = buckler.load_fight("duel", rules="tft-block")
    game = game_of(fight.rules)
    plain, own = Odds(game, None).pairing(fight, 0, 1), game.odds.pairing(fight, 0, 1)
    assert plain == own


def test_each_defense_has_its_odds_but_not_for_a_player(cudgels):
    with Store() as store:
        encounter = store.create(cudgels(Bob={"skill": 4}), seed=1)
        encounter.answer("attack")
        pending = encounter.document()["pending"]
        seen = encounter.player_view([pending["fighter"]])["pending"]
    assert [(it["label"], it["summary"]) for it in pending["options"]] == [
        ("Take", "hit 66.7%, mean damage 1.33"),
        ("Parry", "hit 22.2%, mean damage 0.44"),
    ]
    assert [(it["summary"], it["odds"]) for it in seen["options"]] == [("", None)] * 2


def test_a_new_sheet_keeps_the_wounds_and_no_turn_is_given(cudgels):
    with Store() as store:
        encounter = store.create(cudgels(), seed=1)
        encounter.overrule({"do": "damage", "fighters": "Ann", "dice": "1"})
        encounter.overrule({"do": "set", "fighter": "Ann", "fields": {"grit": 9}})
        ann = encounter.document()["fighters"][0]
        assert (ann["health"], ann["max_health"]) == (8, 9)
        with pytest.raises(IllegalError, match="in Cudgels, only the rules give turns"):
            encounter.overrule({"do": "turn", "fighter": "Ann"})


@pytest.mark.parametrize(
    "turn", [{"fighter": 7}, {"fighter": 0, "stage": "damage"}, {"fighter": "x"}]
)
def test_an_export_with_a_faulty_state_is_refused(cudgels, turn):
    with Store() as store:
        saved = json.loads(store.export(store.create(cudgels(), seed=1).id))
        saved["steps"][-1]["after"]["turn"] = turn
        with pytest.raises(FileError, match="step 1"):
            store.import_(json.dumps(saved))


def test_best_parries_only_where_it_pays(cudgels):
    def score(tactics):
        fight = cudgels({"parry_bonus": 1}, Ann={"tactics": tactics})
        return buckler.analyze(fight, method="exact").score["Ann"]

    assert score("best") > max(score("take"), score("parry")) + 0.01


def test_an_outlook_is_the_same_exact_and_sampled(cudgels):
    fight = cudgels()
    assert fast_path(fight.rules) is None
    state = CUDGELS.start(fight)[0]
    for answer in (0, "attack:Bob"):
        state = CUDGELS.machine.apply(state, answer)[0]
    exact, sampled = outlook(state), outlook(state, method="sample")
    assert (exact.method, sampled.method, list(exact.choices)) == (
        "exact",
        "sample",
        ["take", "parry"],
    )
    for option, worth in exact.choices.items():
        assert sampled.choices[option] == pytest.approx(worth, abs=0.05)


def test_a_sample_is_the_same_on_any_number_of_threads(cudgels, monkeypatch):
    monkeypatch.setattr(sample, "_FIGHTERS_A_BLOCK", 60)
    fight = cudgels(Cat={"side": "Ann"})
    one, three, other = (
        buckler.analyze(fight, method="sample", fights=60, seed=seed, threads=threads)
        for seed, threads in ((1, 1), (1, 3), (2, 1))
    )
    assert one == three and one.ends_in != other.ends_in


def test_a_sample_stops_when_it_is_told_to(cudgels):
    tally = new_tally(2, 2)
    block = new_run(10, np.random.SeedSequence(1), np.ones(1, bool), tally)
    by_machine.sample(CUDGELS.first_state(cudgels()), block)
    assert tally.verdicts[UNFINISHED] == 10


@pytest.mark.parametrize("method", ["exact", "sample"])
def test_a_fight_in_which_nobody_can_be_hurt_is_a_stalemate(cudgels, method):
    fight = cudgels(Ann={"padding": 3}, Bob={"padding": 3})
    assert buckler.analyze(fight, method=method, fights=100).stalemate == 1


def test_a_long_fight_is_unfinished_and_no_stalemate(cudgels, monkeypatch):
    monkeypatch.setattr(limits, "ROUNDS", 20)
    fight = cudgels(Ann={"grit": 999, "skill": 1}, Bob={"grit": 999, "skill": 0})
    assert buckler.analyze(fight, method="sample", fights=5).unfinished == 1


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("odds fight.toml", "block 50"),
        ("analyze fight.toml", "grit 3, skill 4"),
        ("compare fight.toml --rules house.toml", "From cudgels to house, the chance to win"),
        ("sweep fight.toml --vary Ann.skill=3..4 --json", '"Ann.skill"'),
        ("tournament fight.toml", "Ann"),
        ("rules show house.toml", "parry_bonus"),
        ("rules new more.toml --extends cudgels", "more.toml"),
        ("rules schema fight", '"grit"'),
        ("play fight.toml --seed 1 --auto Ann --auto Bob", "The fight is over."),
    ],
)
def test_a_command_serves_it(command, line, said):
    status, printed = command(line)
    assert status == 0 and said in printed, printed


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("odds --rules cudgels --attack 3", "Cudgels has no odds for numbers alone"),
        ("advise fight.toml", "Cudgels has no charts of best play"),
        ("tournament --rules cudgels", "cudgels has no starting builds"),
        ("export card --rules cudgels", "Cudgels has no card"),
        ("export anydice --rules cudgels", "no AnyDice program"),
        ("rules new more.toml --fight --extends cudgels", "with name, grit, skill"),
    ],
)
def test_an_extra_that_it_lacks_is_refused_in_words(command, line, said):
    status, printed = command(line)
    assert status == 2 and said in printed, printed


def test_it_is_played_in_the_terminal(command):
    status, printed = command("play fight.toml --seed 1", "attack\nparry\n6\n1\n2\n")
    assert status == 0 and "rolls 1d3 for damage" in printed and "takes 2." in printed


def test_it_is_played_over_http(cudgels):
    async def play(transport):
        async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as http:
            made = await http.post("/api/encounters", json={"fight": fight_text(cudgels())})
            address = f"/api/encounters/{made.json()['id']}"
            attacked = await http.post(f"{address}/steps", json={"answer": "attack", "revision": 1})
            return (
                made,
                attacked,
                await http.post(f"{address}/undo", json={"revision": 2}),
                await http.get(f"{address}/form"),
            )

    made, attacked, undone, form = (
        it.json() for it in asyncio.run(play(httpx.ASGITransport(create_app())))
    )
    assert [it["id"] for it in attacked["pending"]["options"]] == ["take", "parry"]
    assert undone["pending"] == made["pending"]
    assert [it["path"] for it in form["fighter"] if it["main"]][-2:] == [["grit"], ["skill"]]
