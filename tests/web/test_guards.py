"""Who is let in: hosts, origins, tokens and sizes."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from playwright.sync_api import expect

from buckler import limits

DUEL = """rules = "tft"
fighters = [{ name = "Ann", st = 12, dx = 13 }, { name = "Bo", st = 12, dx = 11 }]
"""


def stranger(server, **headers):
    return httpx.Client(base_url=server.url, headers=headers, trust_env=False)


def start_with_link(server):
    state = server.http.post("/api/encounters", json={"fight": DUEL}).json()
    url = f"/api/encounters/{state['id']}"
    return url, server.http.post(f"{url}/links", json={"fighters": ["Ann"]}).json()


def referees_requests(server):
    """Every route that OpenAPI lists but the players', and the pages."""
    paths = server.http.get("/openapi.json").json()["paths"]
    listed = [(method, path) for path in paths for method in paths[path] if "/player/" not in path]
    pages = ["/", "/build", "/lab", "/encounters/{id}", "/openapi.json", "/static/shared/dom.js"]
    assert len(listed) > 20
    return listed + [("get", page) for page in pages]


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1234", 200),
        ("[::1]:1234", 200),
        ("rebound.test", 400),
        ("localhost.rebound.test", 400),
        ("127.0.0.1@rebound.test", 400),
        ("192.0.2.1", 400),
    ],
)
def test_only_loopback_names_are_answered(server, host, status):
    assert server.http.get("/api/encounters", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
    ],
)
def test_another_sites_page_can_change_nothing(server, headers):
    before = server.http.get("/api/encounters").json()
    reply = server.http.post("/api/encounters", json={"fight": DUEL}, headers=headers)
    assert reply.status_code == 403
    assert server.http.get("/api/encounters").json() == before


def test_our_own_origin_and_a_followed_link_are_let_in(server):
    own = server.http.post("/api/encounters", json={"fight": DUEL}, headers={"Origin": server.url})
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert (own.status_code, server.http.get("/", headers=link).status_code) == (201, 200)


@pytest.mark.parametrize("path", ["/", "/static/shared/dom.js", "/api/encounters/none"])
def test_every_reply_has_a_strict_policy(server, path):
    policy = server.http.get(path).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy and "http" not in policy


def test_no_page_that_needs_the_internet_is_served(server):
    assert [server.http.get(path).status_code for path in ("/docs", "/redoc")] == [404, 404]


def test_a_request_past_the_limit_is_refused(server):
    body = b" " * (limits.REQUEST_BYTES + 1)
    for path in ("/api/encounters", "/api/fights/read"):
        for content in (body, iter([body[:1000], body[1000:]])):
            reply = server.http.post(path, content=content)
            assert reply.status_code == 413
            assert f"{limits.REQUEST_BYTES:,}" in reply.json()["error"]
    # An exported encounter may be larger, so this one is read, and found wanting.
    assert server.http.post("/api/encounters/import", content=body).status_code == 422


def test_a_players_token_is_restricted_without_lan(server):
    url, link = start_with_link(server)
    assert not link["shared"]
    player = stranger(server, Authorization=f"Bearer {link['token']}")
    assert player.get(f"/player/{link['token']}/view").status_code == 200
    assert player.get(url).status_code == 403
    assert player.get(f"/player/{link['token']}x/view").status_code == 403


def test_with_lan_every_request_needs_the_right_token(start_server):
    server = start_server("--lan")
    url, link = start_with_link(server)
    own = f"/player/{link['token']}"
    assert link["shared"] and link["url"] == f"{server.url}{own}/"
    callers = [
        stranger(server),
        stranger(server, Authorization="Bearer wrong"),
        stranger(server, Cookie=f"buckler-referee={link['token']}"),
        stranger(server, Authorization=f"Bearer {link['token']}"),
    ]
    for method, path in referees_requests(server):
        path = path.replace("/api/encounters/{id}", url)
        assert [it.request(method, path).status_code for it in callers] == [401, 401, 401, 403]
    nobody = callers[0]
    for path in ("/", "/view", "/static/player/main.js"):
        assert nobody.get(own + path).status_code == 200
    for path in ("/undo", "/overrules", f"/%2e%2e/%2e%2e{url}", "/static/%2e%2e/app.py"):
        assert nobody.get(own + path).status_code == 404
    assert server.http.get("/", headers={"Host": "192.0.2.1:8636"}).status_code == 200
    assert server.http.get("/", headers={"Host": "rebound.test"}).status_code == 400

    # The printed address signs a browser in, and leaves no token in its address bar.
    signed_in = nobody.get(server.printed, follow_redirects=True)
    assert (signed_in.status_code, str(signed_in.url)) == (200, f"{server.url}/")

    server.stop()
    server.start()
    assert nobody.get(url).status_code == 200
    assert stranger(server).get(f"{own}/view").status_code == 200
    assert server.http.delete(f"{url}/links/{link['token']}").status_code == 204
    assert stranger(server).get(f"{own}/view").status_code == 403


@pytest.fixture
def neighbor():
    """Another program's server on this host. `cookies` are those that were sent to it."""
    cookies = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            cookies.append(self.headers.get("Cookie", ""))
            self.send_response(200)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as other:
        threading.Thread(target=other.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{other.server_port}", cookies
        other.shutdown()


def test_a_server_on_another_port_gets_nothing_that_opens_a_fight(
    start_server, open_page, neighbor
):
    server = start_server("--lan")
    url, _ = start_with_link(server)
    page = open_page(server.printed)
    expect(page.locator("#encounters .name")).to_have_text(["Ann against Bo"])
    assert page.url == f"{server.url}/"
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    assert download.value.suggested_filename == "Ann against Bo.json"
    assert download.value.path().read_bytes() == server.http.get(f"{url}/export").content

    # A browser that has the token itself in a cookie gives it up at its next visit.
    page.evaluate("localStorage.clear()")
    page.context.clear_cookies()
    page.context.add_cookies(
        [{"name": "buckler-referee", "value": server.token, "url": server.url}]
    )
    page.goto(server.url)
    expect(page.locator("#encounters .name")).to_have_count(1)

    elsewhere, cookies = neighbor
    page.goto(elsewhere)
    assert cookies[0] and server.token not in cookies[0]
    as_token = f"Bearer {cookies[0].split('=')[1]}"
    callers = [stranger(server, Cookie=cookies[0]), stranger(server, Authorization=as_token)]
    for method, path in referees_requests(server):
        if path.startswith("/api/"):
            assert [it.request(method, path).status_code for it in callers] == [401, 401]


def test_a_refused_page_is_a_page_in_plain_words(server, open_page, audit):
    url, link = start_with_link(server)
    server.http.delete(f"{url}/links/{link['token']}")
    page = open_page(f"{server.url}/player/{link['token']}/", phone=True, expected="40[34]")
    expect(page.get_by_role("heading")).to_have_text("This link has ended")
    expect(page.locator("main")).to_contain_text("ask the referee for a new one")
    audit(page)
    for path, words in (("/encounters/<b>x", "<b>x"), ("/nowhere", "nothing at this address")):
        assert page.goto(server.url + path).status == 404
        expect(page.locator("main")).to_contain_text(words)
    page.get_by_role("link", name="Go to your fights").click()
    expect(page.get_by_role("heading", name="Run a fight")).to_be_visible()
