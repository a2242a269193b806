"""An encounter with its pages open, for the tests of the tracker and the player's view."""

from playwright.sync_api import expect

from buckler.files.catalog import example_fights

REFUSED = "status of (409|422)"
CUT_OFF = "net::ERR_"


def example(name):
    return example_fights()[name].read_text(encoding="utf-8")


class Game:
    """An encounter, with the referee's page open on it."""

    def __init__(self, server, open_page, fight, **look):
        self.server, self.open_page = server, open_page
        made = server.http.post("/api/encounters", json={"fight": fight, "seed": 3})
        assert made.status_code == 201, made.text
        self.id = made.json()["id"]
        self.url = f"/api/encounters/{self.id}"
        self.page = self.tab(**look)

    @property
    def state(self):
        return self.server.http.get(self.url).json()

    def fighter(self, name):
        return next((it for it in self.state["fighters"] if it["name"] == name), None)

    def tab(self, **look):
        return self.caught_up(self.open_page(f"{self.server.url}/encounters/{self.id}", **look))

    def player(self, *fighters, **look):
        link = self.server.http.post(f"{self.url}/links", json={"fighters": fighters}).json()
        return self.caught_up(self.open_page(link["url"], **look))

    def caught_up(self, page):
        expect(page.locator("#turn")).to_have_attribute(
            "data-revision", str(self.state["revision"])
        )
        return page

    def keys(self, *presses, page=None):
        """Type each text, where a line end is Enter. Each must change the encounter."""
        page = page or self.page
        for text in presses:
            turn = page.locator("#turn")
            before = turn.get_attribute("data-revision")
            page.keyboard.type(text)
            expect(turn).not_to_have_attribute("data-revision", before)
            expect(page.locator("dialog:not(:has-text('dropped'))")).to_have_count(0)

    def elsewhere(self, answer):
        body = {"revision": self.state["revision"], "answer": answer}
        assert self.server.http.post(f"{self.url}/steps", json=body).status_code == 200

    def ruled(self, **overrule):
        """An overrule from another tab, which the page has seen by the time this returns."""
        self.changed("overrules", overrule=overrule)

    def changed(self, route, **body):
        body["revision"] = self.state["revision"]
        self.server.http.post(f"{self.url}/{route}", json=body).raise_for_status()
        self.caught_up(self.page)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def hold(self, pattern):
        """Keep back the page's next request that matches. The list that is returned gets it."""
        held = []
        self.page.route(pattern, lambda route: held.append(route), times=1)
        # A route takes a moment to reach the page, and one that polls has had it by then.
        self.page.wait_for_event("request")
        return held

    def until(self, condition):
        for _ in range(1000):
            if condition():
                return
            self.page.wait_for_timeout(20)
        raise AssertionError("it never happened")
