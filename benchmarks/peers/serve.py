"""Runs the peers: a job as a JSON line in, a line with its answer and seconds out."""

import json
import sys
import time
from functools import cache

import d20_loop
import icepool_duel
import stormpy


@cache
def parsed(path):
    program = stormpy.parse_prism_program(path)
    return program, stormpy.parse_properties('P=? [F "win"]', program)


def storm(path):
    """Build the model and check the chance to win. Reading the file is done once, and not timed."""
    program, properties = parsed(path)
    model = stormpy.build_model(program, properties)
    return stormpy.model_checking(model, properties[0]).get_value(model.initial_states[0])


JOBS = {
    "storm": storm,
    "d20": d20_loop.winners,
    "icepool": icepool_duel.win_chance,
    "icepool rounds": icepool_duel.ended_within,
}

if __name__ == "__main__":
    for line in sys.stdin:
        job, *arguments = json.loads(line)
        start = time.perf_counter()
        answer = JOBS[job](*arguments)
        print(json.dumps([answer, time.perf_counter() - start]), flush=True)
