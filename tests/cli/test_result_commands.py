import csv
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

from buckler import load_fight
from buckler.table import Store

CASES = Path(__file__).parent.parent / "cases"
ROSTER = "name,st,dx,weapon\n=1+1,12,12,broadsword\nゴブリン,9,13,club\n<b>x</b>,11,11,mace\n"
HOUSE = 'extends = "tft-block"\noptions.criticals = "triples"\nshields.large.defense = 4'
# Only the two-handed spear can start, which makes for few builds.
HEAVY = 'extends = "tft-block"\nweapons.spear.st = 8'

LINES = [
    "odds --attack 12 --defense 9..11 --ranged --rules house.toml",
    "odds --rules iconoclast --damage 20 --defense 30",
    "odds wolves --option parry_dx=-2 --option blocks_per_round=none",
    "analyze duel --rules house.toml",
    "analyze wolves --method sample --precision 2",
    "compare duel --rules tft --rules house.toml --option out_at=1",
    "compare wolves --method sample --precision 0.7",
    "sweep wolves --vary Wolf.count=2..3 --method sample --precision 0.25",
    "sweep duel --vary Ragnar.dx=10..14:2 --vary criticals=doubles,fives",
    "sweep duel --vary rules=tft,house.toml --option out_at=1",
    "sweep duel --vary matrix.S=[miss,miss,hit,hit],[hit,hit,hit,hit]",
    "tournament roster.csv --rules tft --rules house.toml",
    "tournament --points 16 --rules heavy.toml",
    "advise duel --rules tft --fighter Wulf",
]


@pytest.fixture(autouse=True)
def files(write):
    write("house.toml", HOUSE)
    write("roster.csv", ROSTER)
    write("heavy.toml", HEAVY)


def test_analyze_gives_the_fields_that_scripts_rely_on(buckler):
    exact = buckler.json("analyze duel")
    assert exact["method"] == "exact"
    assert {"fights", "seed", "interval"}.isdisjoint(exact)
    sample = buckler.json("analyze duel --method sample --fights 20000 --seed 7 --threads 1")
    assert (sample["method"], sample["fights"], sample["seed"]) == ("sample", 20000, 7)
    assert sample["win"]["Wulf"] == pytest.approx(exact["win"]["Wulf"], abs=0.015)
    for result in (exact, sample):
        rest = result["draw"] + result["stalemate"] + result["unfinished"]
        assert sum(result["win"].values()) + rest == pytest.approx(1)
        assert result["fighters"]["Wulf"]["down"] == pytest.approx(result["win"]["Ragnar"])


def test_people_get_the_same_figures(buckler):
    result, shown = buckler.json("analyze duel"), buckler("analyze duel").words
    assert f"Wins: Ragnar {result['win']['Ragnar']:.1%}" in shown
    assert f"median {result['median_rounds']} 90th percentile {result['p90_rounds']}" in shown
    assert f"Weapons dropped {result['mean_drops']:.2f}" in shown
    assert "Exact" in shown


def test_a_sample_says_so_and_never_that_a_thing_is_impossible(buckler, duel):
    fight = duel(more="stops = 100")
    shown = buckler("analyze --method sample --fights 1000 --seed 5", fight).words
    assert "Sampled: 1,000 fights, seed 5." in shown
    assert "Wins: Ann under 0.39% 95% interval 0.00% to 0.39%" in shown
    assert not re.search(r" (0|100)%", shown)
    assert "Wins: Ann 0%" in buckler("analyze", fight).words


def test_a_stalemate_is_said_plainly(buckler, write):
    assert (
        "39.0% of fights are a stalemate" in buckler("analyze", CASES / "ico-stalemate.toml").words
    )
    statue = '{{ name = "{}", st = 9, dx = 9, stops = 99 }}'.format
    harmless = write("a.toml", f'rules = "tft"\nfighters = [{statue("A")}, {statue("B")}]')
    shown = buckler("analyze --chart stale.svg", harmless).words
    assert "No fight ever ends. 100% of fights are a stalemate" in shown


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ("", ["tft", "tft-simple-block", "tft-block"]),
        ("--rules house.toml", ["tft-block", "house.toml"]),
        ("--rules house.toml --rules tft", ["house.toml", "tft"]),
    ],
)
def test_compare_chooses_its_rules(buckler, flags, names):
    results = buckler.json(f"compare duel {flags}")["results"]
    assert [each["rules"] for each in results] == names
    assert results[-1]["win"] == buckler.json("analyze duel --rules", names[-1])["win"]


def test_a_fight_under_house_rules_is_compared_under_those_too(buckler, duel):
    results = buckler.json("compare", duel(top='rules = "house.toml"'))["results"]
    assert [each["rules"] for each in results][2:] == ["tft-block", "house"]


def test_sweep_finds_the_even_point(buckler, duel):
    results = buckler.json("sweep --vary Ann.dx=11..13", duel())["results"]
    assert [each["values"] for each in results] == [{"Ann.dx": dx} for dx in (11, 12, 13)]
    assert "even at Ann.dx = 12" in buckler("sweep --vary Ann.dx=11..13", duel()).words


def test_a_tournament_ranks_a_roster_into_a_spreadsheet(buckler):
    document = buckler.json("tournament roster.csv --rules tft-block --csv ranks.csv")
    scores = [build["score"] for build in document["builds"]]
    assert (document["duels"], scores) == (3, sorted(scores, reverse=True))
    assert {"name", "st", "dx", "weapon", "shield", "armor"} < set(document["builds"][0])
    assert Path("ranks.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with open("ranks.csv", encoding="utf-8-sig", newline="") as file:
        assert {row["name"] for row in csv.DictReader(file)} == {"'=1+1", "ゴブリン", "<b>x</b>"}


def test_advice_is_a_chart_with_the_cost_of_each_habit(buckler):
    shown = buckler("advise --fighter Terek", CASES / "ico-best.toml").words
    assert re.search(r"Beat [35], with incoming damage across: Trauma left", shown)
    assert all(re.search(rf"{it} [\d.]+% <?[\d.]+", shown) for it in ("absorb", "dodge", "deflect"))


def repeat(buckler, post, *more):
    """Do what a post says to, in a folder that has none of the writer's files."""
    for name in ("house.toml", "heavy.toml", "roster.csv"):
        Path(name).unlink()
    for name, text in re.findall(r"(?s)```toml\n# (\S+)\n(.*?)\n```", post):
        Path(name).write_text(text, encoding="utf-8")
    (command,) = re.findall(r"(?m)^buckler (.*)", post)
    return buckler("", *shlex.split(command), *more).out


def tables(post):
    return [line for line in post.splitlines() if line.startswith("|") and "%" in line]


@pytest.mark.parametrize("line", LINES)
def test_a_reader_can_repeat_a_post(buckler, line):
    post = buckler(f"{line} --format markdown").out
    assert tables(repeat(buckler, post, "--format", "markdown")) == tables(post) != []


@pytest.mark.parametrize("line", LINES)
def test_every_result_fits_the_screen_and_has_chart_page_and_rows(buckler, line):
    ran = buckler(f"{line} --report out.html --csv out.csv")
    assert max(map(len, ran.out.splitlines())) <= 80
    assert re.search("Exact|Sampled", ran.out)
    page = Path("out.html").read_text(encoding="utf-8")
    assert not re.search(r"<script|<link|<img|src=|href=|<b>", page)
    chart = ElementTree.fromstring(re.search("(?s)<svg.*</svg>", page)[0])
    finding = chart.findall(".//*[@aria-roledescription='title']")[-1]
    assert re.search(r"\d", "".join(finding.itertext()))
    assert len(Path("out.csv").read_text(encoding="utf-8").splitlines()) > 1


def test_charts_are_saved_by_their_names(buckler):
    assert buckler("odds --attack 9 --chart a.PNG").err == "Saved a.PNG\n"
    buckler("odds --attack 9 --chart a.svg")
    assert Path("a.PNG").read_bytes().startswith(b"\x89PNG")
    assert ElementTree.parse("a.svg").getroot().tag.endswith("svg")


def test_a_log_is_exported_whole(buckler, duel):
    with Store() as store:
        fight = load_fight(duel("[red]", "ゴブリン"), options={"criticals": "triples"})
        encounter = store.create(fight, seed=3, auto=fight.sides)
        lines = [line.text for line in encounter.log() if line.kind != "round"]
    text = buckler(f"export log {encounter.id}").words
    assert [line for line in lines if line not in text] == [] != lines
    assert 'criticals = "triples"' in text
    assert "--seed 3" in text
    buckler(f"export log {encounter.id} -o log.md")
    assert "attacks \\[red\\] (broadsword)" in Path("log.md").read_text(encoding="utf-8")


def test_a_card_has_the_fights_own_gear_in_any_format(buckler):
    assert "| bite | natural | 1d6+1 | 0 |" in buckler("export card wolves --format markdown").out
    assert buckler("export card -o card.html").out == ""
    assert Path("card.html").read_text(encoding="utf-8") == buckler.json("export card")["text"]


def test_anydice_takes_numbers_or_picks_them(buckler):
    assert "ATTACK: 9\nDEFENSE: 14\n" in buckler("export anydice --attack 9 --defense 14").out
    assert "DAMAGE: 40\nTARGET: 60\n" in buckler("export anydice --rules iconoclast").out
