"""Does a step slow down as an encounter grows?

    python benchmarks/table.py                       # 5,000 steps
    python benchmarks/table.py --steps 5000 50000

For each game, it times steps over HTTP on loopback, in a long encounter of 40 fighters and in new
ones by turns. Twenty player views follow whichever is being played, asking as often as the
player's page does. It fails if a step in the long encounter takes more than twice a step in a
new one.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from statistics import median, quantiles
from typing import Any

from buckler import parse_fight
from buckler.table import Store

VIEWS = 20
VIEW_INTERVAL = 0.4
TURNS = 6
STEPS_A_TURN = 40
# A referee's pause, which gives every view time to ask during a turn.
PAUSE = 0.02
TARGET = 2

# Health is high enough for the fight to outlast the longest run.
SHEETS = {
    "tft-block": 'st = 9000, dx = 11, weapon = "broadsword", shield = "small"',
    "iconoclast": "pa = 35, combat = 20, trauma = 9000, weapon = { multiplier = 2 }",
}


def fight_text(rules: str) -> str:
    sides = (f'{{ name = "{name}", count = 20, {SHEETS[rules]} }}' for name in ("Red", "Blue"))
    return f'rules = "{rules}"\nfighters = [{", ".join(sides)}]'


def grow(home: str, rules: str, steps: int) -> str:
    """The id of an encounter that has been played for `steps` steps."""
    with Store(home) as store:
        encounter = store.create(parse_fight(fight_text(rules)), seed=1)
        while (state := encounter.document())["log"][-1]["step"] < steps:
            encounter.answer(next_answer(state) or "roll")
        return encounter.id


def next_answer(state: dict[str, Any]) -> str:
    """Nothing for a roll, else one of the first options, so that attacks are spread."""
    pending = state["pending"]
    if pending["kind"] == "roll":
        return ""
    options = [it["id"] for it in pending["options"] if it["id"] not in ("wait", "other")]
    return str(options[state["revision"] % len(options)])


def call(client: HTTPConnection, path: str, body: object = None) -> bytes:
    if body is None:
        client.request("GET", path)
    else:
        client.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
    reply = client.getresponse()
    content = reply.read()
    if reply.status >= 300:
        raise RuntimeError(f"{path}: {reply.status} {content!r}")
    return content


def watch(port: int, token: str, delay: float, done: threading.Event) -> int:
    """Follow a player's view until `done`. Returns how many new states it was sent."""
    seen, sent = -1, 0
    with closing(HTTPConnection("127.0.0.1", port)) as client:
        while not done.wait(VIEW_INTERVAL if sent else delay):
            if view := call(client, f"/player/{token}/view?seen={seen}"):
                seen, sent = json.loads(view)["revision"], sent + 1
    return sent


def take_turn(port: int, id: str) -> list[float]:
    """The seconds that each of some steps takes, with the views attached."""
    url, done, times = f"/api/encounters/{id}", threading.Event(), []
    with closing(HTTPConnection("127.0.0.1", port)) as client, ThreadPoolExecutor(VIEWS) as pool:
        state = json.loads(call(client, url))
        links = [
            json.loads(call(client, f"{url}/links", {"fighters": [fighter["name"]]}))
            for fighter in state["fighters"][::2]
        ]
        views = [
            pool.submit(watch, port, link["token"], VIEW_INTERVAL * place / VIEWS, done)
            for place, link in enumerate(links)
        ]
        try:
            for _ in range(STEPS_A_TURN):
                body = {"revision": state["revision"], "answer": next_answer(state)}
                began = time.perf_counter()
                reply = call(client, f"{url}/steps", body)
                times.append(time.perf_counter() - began)
                state = json.loads(reply)
                time.sleep(PAUSE)
        finally:
            done.set()
    if sum(view.result() > 0 for view in views) != VIEWS:
        raise RuntimeError("not every view followed the fight")
    return times


@contextmanager
def serving(home: str) -> Iterator[int]:
    command = [sys.executable, "-m", "buckler", "serve", "--no-browser", "--port", "0"]
    environment = os.environ | {"BUCKLER_HOME": home}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            yield int(re.findall(rb":(\d+)/", server.stdout.readline())[0])
        finally:
            server.terminate()


def measure(rules: str, steps: int) -> tuple[list[float], list[float]]:
    """The times of steps in new encounters, and in a long one."""
    new, long = list[float](), list[float]()
    # The long encounter has a server and a file of its own, so their size counts against it.
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryDirectory() as full:
        id = grow(full, rules, steps)
        with serving(empty) as new_port, serving(full) as long_port:
            for _ in range(TURNS):
                with closing(HTTPConnection("127.0.0.1", new_port)) as client:
                    started = call(client, "/api/encounters", {"fight": fight_text(rules)})
                new += take_turn(new_port, json.loads(started)["id"])
                long += take_turn(long_port, id)
    return new, long


def main() -> int:
    parser = argparse.ArgumentParser(description="Time a step in a long encounter.")
    parser.add_argument("--steps", type=int, nargs="+", default=[5_000], metavar="N")
    lengths = parser.parse_args().steps
    print(f"40 fighters, {VIEWS} player views; a step's median (and 95th percentile) in ms")
    print(f"{'rules':<12}{'steps':>7}{'new':>16}{'long':>16}{'ratio':>8}")
    ratios = []
    for steps in lengths:
        for rules in SHEETS:
            new, long = measure(rules, steps)
            ratios.append(median(long) / median(new))
            cells = (
                f"{1e3 * median(it):.1f} ({1e3 * quantiles(it, n=20)[-1]:.1f})"
                for it in (new, long)
            )
            print(
                f"{rules:<12}{steps:>7,}{next(cells):>16}{next(cells):>16}{ratios[-1]:>8.2f}",
                flush=True,
            )
    print(f"Target, at most {TARGET}: {'met' if max(ratios) <= TARGET else 'missed'}")
    return max(ratios) > TARGET


if __name__ == "__main__":
    sys.exit(main())
