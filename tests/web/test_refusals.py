"""Every refusal is short, and in plain words."""

import json
import re

import pytest

from buckler import limits
from buckler.files.checks.fields import MOST_COMPLAINTS

DUEL = 'rules = "tft"\nfighters = [{name = "A", st = 9, dx = 9}, {name = "B", st = 9, dx = 9}]'


@pytest.fixture(scope="module")
def api(server):
    return server.http.get("/openapi.json").json()


@pytest.fixture(scope="module")
def routes(server, api):
    """The method, address and schema of each route that takes JSON."""
    id = server.http.post("/api/encounters", json={"fight": DUEL}).json()["id"]
    link = server.http.post(f"/api/encounters/{id}/links", json={"fighters": ["A"]}).json()
    found = []
    for path, methods in api["paths"].items():
        url = re.sub(r"{\w+}", id, path.replace("{token}", link["token"]))
        for method, route in methods.items():
            if body := route.get("requestBody", {}).get("content", {}).get("application/json"):
                found.append((method, url, body["schema"]))
    assert len(found) > 15
    return found


def test_every_route_counts_a_body_before_it_finds_fault(server, routes):
    nested = {"a": [[0] * 400] * 400}
    flat = [{"fight": DUEL, "auto": [1] * 400_000}, dict.fromkeys(map(str, range(130_000)), 0)]
    requests = [(method, url, nested) for method, url, _ in routes]
    for method, url, body in requests + [("post", "/api/encounters", body) for body in flat]:
        reply = server.http.request(method, url, json=body)
        assert reply.status_code == 422, url
        assert f"limit of {limits.FILE_WORDS:,} values" in reply.json()["error"], url
        assert len(reply.content) < 500


def test_every_list_in_a_request_has_a_limit(api, routes):
    def unlimited(schema, where):
        if isinstance(schema, dict):
            if name := schema.get("$ref", "").rpartition("/")[2]:
                yield from unlimited(api["components"]["schemas"][name], name)
            if schema.get("type") == "array" and "maxItems" not in schema:
                yield where
            for key, inner in schema.items():
                yield from unlimited(inner, f"{where}.{key}")
        elif isinstance(schema, list):
            for inner in schema:
                yield from unlimited(inner, where)

    assert {place for _, url, schema in routes for place in unlimited(schema, url)} == set()


def test_many_faults_and_long_ones_make_a_short_refusal(server, routes):
    keys = dict.fromkeys(map(str, range(2000)), 0)
    for method, url, _ in routes:
        for body in (keys, {"x" * 500_000: 0}):
            reply = server.http.request(method, url, json=body)
            assert (reply.status_code, len(reply.content) < 6000) == (422, True), url
    gear = "".join(f"[weapons.w{number}]\nst = -1\n" for number in range(400))
    reply = server.http.post("/api/encounters", json={"fight": f"{DUEL}\n{gear}"}).json()
    assert len(reply["problems"]) == MOST_COMPLAINTS and len(reply["error"]) <= limits.NOTE_LENGTH


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"fighter": "one"}, 'fighter: must be a whole number, not "one"'),
        ({"fighter": -1}, "fighter: must be at least 0, not -1"),
        ({"fields": []}, "fields: must be a table, not a list"),
        (
            {"fields": json.loads('{"a":' * 30 + "1" + "}" * 30)},
            "is nested deeper than the limit of 16",
        ),
        ({"figther": 1}, "figther: is not a field that is known here"),
    ],
)
def test_a_faulty_request_is_explained_in_plain_words(server, changes, error):
    reply = server.http.post("/api/fighters", json={"fields": {}, "fighter": 0} | changes)
    assert reply.json()["error"].removeprefix("request: ") == error
