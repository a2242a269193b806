"""Kill `buckler play` at random moments, and check that every acknowledged step is there.

python benchmarks/kill.py --kills 200
"""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import threading
from contextlib import closing, suppress
from random import Random

from buckler import load_fight
from buckler.table import Store

FIGHTS = ("wolves", "crew-and-guards", "duel", "cade-and-terek")
LONGEST_SECONDS = 0.15


def next_line(state: dict, random: Random) -> str:
    pending, luck = state["pending"], random.random()
    if pending["kind"] == "end" or (luck < 0.1 and state["can_undo"]):
        return "undo"
    if luck < 0.5 and state["can_redo"]:
        return "redo"
    if luck > 0.9:
        return f"note {luck}"
    return random.choice(pending["options"])["id"] if pending["kind"] == "decision" else ""


def play_until_killed(folder: str, id: str, random: Random) -> list[dict]:
    """Answer as fast as the program asks. Returns every state that it acknowledged."""
    command = [sys.executable, "-m", "buckler", "play", "--resume", id, "--json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, env=os.environ | {"BUCKLER_HOME": folder}, **pipes) as game:
        output = open(game.stdout.fileno(), "rb", closefd=False)  # noqa: SIM115
        states = [json.loads(output.readline())]
        killer = threading.Timer(random.uniform(0, LONGEST_SECONDS), game.kill)
        killer.start()
        while True:
            with suppress(OSError):
                game.stdin.write(f"{next_line(states[-1], random)}\n".encode())
            if not (line := output.readline()).endswith(b"\n"):
                break
            states.append(json.loads(line))
        killer.join()
    if game.returncode == 0 or any("error" in state for state in states):
        sys.exit(f"the program refused an answer or ended by itself: {states[-1].get('error')}")
    return states


def check(folder: str, acknowledged: dict) -> bool:
    """Stop if anything is lost. Returns whether one more step was saved but never acknowledged."""
    with Store(folder) as store:
        encounter = store.open(acknowledged["id"])
        saved = encounter.document()
        ahead = saved["revision"] - acknowledged["revision"]
        # A copy is rebuilt from the steps alone, so it shows whether they agree with the state.
        copy = store.import_(store.export(encounter.id))
        whole = copy.position()[1] == encounter.position()[1]
        if ahead == 1:
            # Undo or redo must lead from the step in flight back to the last acknowledged one.
            moves = ("undo", "redo")
            whole = whole and any(same_after(store, copy.id, it, acknowledged) for it in moves)
        else:
            whole = whole and saved == acknowledged
        store.delete(copy.id)
    with closing(sqlite3.connect(store.path)) as file:
        sound = file.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    if not (whole and sound):
        sys.exit(
            f"lost: acknowledged revision {acknowledged['revision']}, saved {saved['revision']}"
        )
    return ahead == 1


def same_after(store: Store, id: str, move: str, acknowledged: dict) -> bool:
    copy = store.import_(store.export(id))
    if copy.document()[f"can_{move}"]:
        copy.answer(move)
    state = copy.document()
    store.delete(copy.id)
    return all(state[key] == acknowledged[key] for key in ("fighters", "pending", "log"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    random, steps, unacknowledged, mid_write = Random(arguments.seed), 0, 0, 0
    with tempfile.TemporaryDirectory() as folder:
        for kill in range(arguments.kills):
            if kill % 10 == 0:
                with Store(folder) as store:
                    id = store.create(load_fight(FIGHTS[kill // 10 % len(FIGHTS)]), seed=kill).id
            states = play_until_killed(folder, id, random)
            steps += len(states) - 1
            mid_write += os.path.exists(f"{store.path}-journal")
            unacknowledged += check(folder, states[-1])
    print(f"{arguments.kills} kills in {steps:,} acknowledged steps: none lost.")
    print(f"{mid_write} left a write half done, and {unacknowledged} came just after a save.")


if __name__ == "__main__":
    main()
