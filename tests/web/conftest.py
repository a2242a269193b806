"""A real `buckler serve` on loopback, and a real Chromium to look at it."""

import os
import re
import shutil
import subprocess
import sys

import httpx
import pytest


class Server:
    """`buckler serve` in a process of its own. `http` is a client with the referee's rights."""

    def __init__(self, home, *flags):
        self.home, self.flags, self.port = home, flags, 0
        self.environment = os.environ | {"BUCKLER_HOME": str(home)}
        self.start()

    def start(self):
        """Start it; after a stop, on the same port."""
        command = [sys.executable, "-m", "buckler", "serve", "--no-browser", "--host", "127.0.0.1"]
        self.process = subprocess.Popen(
            [*command, "--port", str(self.port), *self.flags],
            env=self.environment,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        line = self.process.stdout.readline()
        printed = re.search(r"(http://127\.0\.0\.1:(\d+))/(?:\?token=(\S+))?", line)
        assert printed, f"the server did not start: {line}"
        self.printed, self.url, self.port, self.token = printed[0], *printed.groups()
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        self.http = httpx.Client(base_url=self.url, headers=headers, timeout=90, trust_env=False)

    def stop(self):
        self.http.close()
        self.process.kill()
        self.process.communicate()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for every test that can share its data directory."""
    running = Server(tmp_path_factory.mktemp("home"))
    yield running
    running.stop()


@pytest.fixture
def start_server(tmp_path):
    """Starts a server, with any flags, on an empty data directory."""
    started = []

    def start(*flags):
        started.append(Server(tmp_path / "home", *flags))
        return started[-1]

    yield start
    for each in started:
        each.stop()


# Not for the whole session: Playwright's event loop would get in the way of other tests.
@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    path = os.environ.get("BUCKLER_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not path:
        reason = "no Chromium: put it on PATH, or set BUCKLER_CHROMIUM"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=["--no-proxy-server"])
        yield launched
        launched.close()


@pytest.fixture
def open_page(browser):
    """Opens a URL as a new visitor would. Any console error fails the test.

    `expected` is a pattern for errors that the test causes on purpose, such as a 409.
    """
    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    contexts, errors = [], []

    def open_(url, *, phone=False, dark=False, expected=None):
        def note(text):
            if not (expected and re.search(expected, text)):
                errors.append(text)

        context = browser.new_context(
            viewport={"width": 390, "height": 844} if phone else {"width": 1366, "height": 860},
            has_touch=phone,
            color_scheme="dark" if dark else "light",
            reduced_motion="reduce",
        )
        contexts.append(context)
        context.on("console", lambda message: message.type == "error" and note(message.text))
        context.on("weberror", lambda error: note(str(error.error)))
        page = context.new_page()
        page.goto(url)
        return page

    yield open_
    found = list(errors)
    for context in contexts:
        context.close()
    assert found == []


@pytest.fixture
def start(server, open_page):
    """Starts a fight from its file's text, with the referee's page open on it."""
    from web.tracking import Game

    return lambda fight, **look: Game(server, open_page, fight, **look)


@pytest.fixture(scope="session")
def audit():
    """Checks that a page has no serious finding by axe-core, and does not scroll sideways."""
    from axe_playwright_python.sync_playwright import Axe

    axe = Axe()

    def check(page):
        findings = [
            (violation["id"], [node["html"] for node in violation["nodes"]])
            for violation in axe.run(page).response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
        assert findings == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return check
