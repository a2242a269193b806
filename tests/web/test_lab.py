"""The lab's routes, on a real server."""

import base64
import codecs
import json
import time
import tomllib

import httpx
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buckler import limits
from buckler.analysis.analyze import analyze
from buckler.analysis.axes import fight_at, grid, read_axes
from buckler.analysis.odds import fight_odds
from buckler.analysis.sample import cores
from buckler.analysis.sweep import sweep
from buckler.analysis.tournament import tournament
from buckler.files.fight import load_fight
from buckler.files.rules import load_rules, parse_rules
from buckler.files.shelf import example_fights
from buckler.files.writing import differences
from buckler.web.drafts import fight_from

EDITS = {"matrix": {"S": ["block", "hit", "hit", "double"]}, "shields": {"small": {"defense": 2}}}


def example(name="duel", **edits):
    return tomllib.loads(example_fights()[name].read_text(encoding="utf-8")) | edits


def ask(server, route, status=200, **body):
    reply = server.http.post(f"/api/lab/{route}", json=body)
    assert reply.status_code == status, reply.text
    return reply.json()


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def ended(server, job):
    def look():
        now = server.http.get(f"/api/lab/jobs/{job['id']}").json()
        return now["state"] in ("done", "failed", "cancelled") and now

    return until(look)


def file_of(server, job, kind):
    return server.http.get(f"/api/lab/jobs/{job['id']}/result.{kind}")


def values(figures, which):
    return {it["label"]: it[which]["value"] for it in figures}


def processes(server):
    return set(psutil.Process(server.process.pid).children(recursive=True))


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("name", "edits"),
    [("duel", EDITS), ("cade-and-terek", {"options": {"parry_wear": True}})],
)
def test_the_figures_are_the_librarys(server, name, edits):
    fields = example(name, **edits)
    result, odds = ask(server, "result", fields=fields), ask(server, "odds", fields=fields)
    assert not result["sampled"]
    for which, fight in (("edited", fight_from(fields)), ("baseline", load_fight(name))):
        assert values(result["wins"], which) == pytest.approx(analyze(fight).win)
        for attack, pairing in zip(odds["attacks"], fight_odds(fight).pairings, strict=True):
            assert values(attack["figures"], which)["Hit"] == float(pairing.outcomes["hit"])


def test_a_baseline_is_other_rules_or_another_fight(server):
    stock = ask(server, "result", fields=example(**EDITS), baseline="tft")
    expected = analyze(load_fight("duel", rules="tft")).win
    assert values(stock["wins"], "baseline") == pytest.approx(expected)
    pinned = ask(server, "result", fields=example(**EDITS), baseline=example(**EDITS))
    assert {it["change"] for it in pinned["wins"] + pinned["figures"]} == {""}


def test_a_baseline_borrows_new_gear_and_says_when_it_cannot_be_fought(server):
    fields = example(weapons={"flail": {"damage": "2d+2", "kind": "axe"}})
    fields["fighters"][0]["weapon"] = "flail"
    result = ask(server, "result", fields=fields)
    assert values(result["wins"], "baseline") == values(result["wins"], "edited")
    fields = example(weapons={"broadsword": {"st": 8}})
    fields["fighters"][0]["st"] = 8
    for baseline, cause in ((None, "Ragnar"), ("iconoclast", "Iconoclast")):
        result = ask(server, "result", fields=fields, baseline=baseline)
        assert result["wins"][0]["baseline"] is None
        assert cause in result["notes"][0]


def test_a_sample_says_so_with_its_seed_and_interval(server):
    fields = example()
    fields["fighters"] = [it | {"count": 6} for it in fields["fighters"]]
    result = ask(server, "result", fields=fields, seed=7, precision=2)
    assert result["sampled"]
    assert "seed 7" in result["method"]
    assert all(" to " in it["edited"]["interval"] for it in result["wins"])
    assert len(ask(server, "odds", fields=fields)["attacks"]) == 2


def test_faults_come_with_their_fields_and_the_editors_stay(server):
    fields = example(weapons={"mace": {"damage": "lots"}}, options={"parry_dx": "x"})
    bench = ask(server, "check", fields=fields)
    paths = [problem["path"] for problem in bench["draft"]["problems"]]
    assert sorted(paths) == [["options", "parry_dx"], ["weapons", "mace", "damage"]]
    assert bench["matrix"]["rows"]["S"] == list(load_rules("tft-block").matrix.S)
    assert not bench["rules_file"]
    for route, more in (("result", {}), ("tournaments", {}), ("rules", {"name": "faulty"})):
        assert len(ask(server, route, 422, fields=fields, **more)["problems"]) == 2


@pytest.mark.parametrize("name", ["duel", "wolves", "josef-and-bobby"])
def test_every_offered_variable_names_a_real_field(server, name):
    fight, variables = load_fight(name), ask(server, "check", fields=example(name))["variables"]
    assert len(variables) > 10
    for each in variables:
        points = grid(read_axes({each["field"]: each["values"]}))
        assert any(not isinstance(fight_at(fight, point), str) for point in points), each


def test_rules_are_saved_whole_and_never_replaced_unasked(server):
    fields = example(**EDITS)
    saved = server.home / "rules" / "Lab rules.toml"
    assert ask(server, "rules", 201, fields=fields, name="Lab rules") == {"name": "Lab rules"}
    text = saved.read_text(encoding="utf-8")
    assert differences(parse_rules(text), load_rules("tft-block")) == EDITS
    assert ask(server, "check", fields=fields)["rules_file"] == text
    ask(server, "rules", 409, fields=example(), name="lab-RULES")
    for name in ("tft-block", "TFT", "tuned-block", "../out", "a/b", "a\\b", "", "con"):
        ask(server, "rules", 422, fields=fields, name=name, replace=True)
    assert saved.read_text(encoding="utf-8") == text
    assert not list(server.home.rglob("out*"))
    ask(server, "rules", 201, fields=example(), name="lab-RULES", replace=True)
    assert not differences(parse_rules(saved.read_bytes()), load_rules("tft-block"))
    assert server.http.delete("/api/rules/Lab rules").status_code == 204


def test_nothing_can_name_a_path(server, tmp_path):
    file = tmp_path / "house.toml"
    file.write_text('extends = "tft"', encoding="utf-8")
    path = str(file)
    assert "is a path" in ask(server, "result", 422, fields=example(rules=path))["error"]
    for baseline in (path, example(rules=path)):
        assert "is a path" in ask(server, "result", fields=example(), baseline=baseline)["notes"][0]
        refused = ask(server, "tournaments", 422, fields=example(), baseline=baseline, compare=True)
        assert "is a path" in refused["error"]
    for field in ("rules", " RULES ", "ru_les"):
        vary = [{"field": field, "values": f"tft,{path}"}]
        assert "is a path" in ask(server, "sweeps", 422, fields=example(), vary=vary)["error"]
    ask(server, "tournaments", 422, fields=example(), entrants=str(example_fights()["duel"]))
    entrants = {"name": str(example_fights()["duel"]), "content": ""}
    job = ask(server, "tournaments", 201, fields=example(), entrants=entrants)
    assert ended(server, job)["state"] == "failed"


def test_a_sweep_gives_the_librarys_result_in_every_form(server):
    fields = example(**EDITS)
    fields["fighters"][1]["name"] = "<b>Ælin</b>"
    axes = {"Ragnar.dx": "10..12", "rules": "tft,tft-block"}
    vary = [{"field": field, "values": text} for field, text in axes.items()]
    job = ended(server, ask(server, "sweeps", 201, fields=fields, vary=vary))
    expected = sweep(fight_from(fields), axes)
    assert (job["state"], job["summary"]) == ("done", expected.summary)
    scores = [it["score"]["Ragnar"] for it in file_of(server, job, "json").json()["results"]]
    assert scores == pytest.approx([point.score for point in expected.points])
    assert file_of(server, job, "csv").content.startswith(codecs.BOM_UTF8 + b"Ragnar.dx,rules")
    assert file_of(server, job, "svg").text.startswith("<svg")
    assert "To repeat this" in file_of(server, job, "md").text
    html = server.http.get(f"/api/lab/jobs/{job['id']}/report").json()["html"]
    assert "&lt;b&gt;Ælin" in html
    assert "<b>" not in html + file_of(server, job, "html").text


def test_a_slip_in_a_sweep_is_named(server):
    vary = [{"field": "Ragnar.dx", "values": "8..9"}, {"field": "Wulf.dx", "values": "8-16"}]
    (problem,) = ask(server, "sweeps", 422, fields=example(), vary=vary)["problems"]
    assert problem["path"] == ["vary", 1, "values"]
    vary = [{"field": "Ragnar.luck", "values": "1,2"}]
    job = ended(server, ask(server, "sweeps", 201, fields=example(), vary=vary))
    assert job["state"] == "failed"
    assert "luck" in job["summary"]
    assert file_of(server, job, "csv").status_code == 409


def test_a_tournament_takes_a_roster_or_the_fighters_against_the_baseline(server):
    roster = "name;st;dx;weapon\nÆlin;12;12;broadsword\nBo;9;15;rapier\nCy;13;11;morningstar\n"
    entrants = {"name": "club.csv", "content": base64.b64encode(roster.encode("utf-16")).decode()}
    job = ended(server, ask(server, "tournaments", 201, fields=example(), entrants=entrants))
    assert "Ælin" in file_of(server, job, "csv").text
    fields = example(**EDITS)
    job = ask(server, "tournaments", 201, fields=fields, entrants="fighters", compare=True)
    assert ended(server, job)["state"] == "done"
    rules = [load_rules("tft-block"), fight_from(fields).rules]
    expected = tournament(rules, "duel").rows()
    assert expected[0]["change"]
    text = file_of(server, job, "csv").text
    assert all(f"{row['score']}" in text and f"{row['change']}" in text for row in expected)


def test_a_job_holds_up_nothing_and_cancelling_leaves_no_process(start_server):
    server = start_server()
    ask(server, "result", fields=example())
    before = processes(server)
    jobs = [
        ask(server, "tournaments", 201, fields=example(), builds="all", points=32)
        for _ in range(limits.JOBS)
    ]
    ask(server, "tournaments", 503, fields=example())
    url = f"/api/lab/jobs/{jobs[0]['id']}"
    until(lambda: server.http.get(url).json()["progress"])
    until(lambda: len(processes(server) - before) >= min(2, cores()))
    assert ask(server, "result", fields=example(**EDITS))["wins"][0]["change"]
    text = example_fights()["duel"].read_text(encoding="utf-8")
    assert server.http.post("/api/encounters", json={"fight": text}).status_code == 201
    assert server.http.get(url).json()["state"] == "working"
    working = processes(server) - before
    for job in reversed(jobs):
        assert ask(server, f"jobs/{job['id']}/cancel")["state"] == "cancelled"
    until(lambda: all(map(gone, working)), 30)
    assert processes(server) == before
    assert server.http.delete(url).status_code == 204
    assert server.http.get(url).status_code == 404


def test_a_result_that_nobody_waits_for_makes_way(server):
    fields = example()
    fields["fighters"] = [it | {"count": 100} for it in fields["fighters"]]
    endless = {"fields": fields, "precision": limits.PRECISION}
    ask(server, "result", fields=fields, precision=10)
    with pytest.raises(httpx.ReadTimeout):
        server.http.post("/api/lab/result", json=endless, timeout=1)
    assert not ask(server, "result", fields=example())["sampled"]


WORDS = st.sampled_from(["", "tft", "S", "mace", "st", "rules", "Ragnar.dx", "1..3", "\ud800", "."])
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=5,
)
TABLES = st.sampled_from(["rules", "title", "matrix", "Options", "weapons", "fighters", "approach"])


@settings(max_examples=25)
@given(st.dictionaries(TABLES, JUNK, max_size=2), WORDS, WORDS)
def test_no_request_is_a_server_error(server, edits, word, other):
    fields = example(**edits)
    for route, body in (
        ("check", {"fields": fields}),
        ("odds", {"fields": example(), "baseline": fields}),
        ("odds", {"fields": fields, "baseline": word}),
        ("rules", {"fields": fields, "name": f"{word}/", "description": other}),
        ("sweeps", {"fields": example(), "vary": [{"field": word, "values": f"{other},,"}]}),
    ):
        headers = {"Content-Type": "application/json"}
        reply = server.http.post(f"/api/lab/{route}", content=json.dumps(body), headers=headers)
        assert reply.status_code in (200, 422), (route, reply.text)
