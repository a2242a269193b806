"""An encounter's log, to be posted."""

from itertools import groupby

from buckler.engine.schema import Fight
from buckler.errors import BucklerError
from buckler.files.arguments import expect
from buckler.files.writing import fight_text
from buckler.reports.document import Block, Code, Heading, Items, Report, Text
from buckler.reports.formats import render
from buckler.reports.lineup import lineup
from buckler.reports.repeat import FIGHT_FILE, fight_files, file_block, to_repeat
from buckler.shown import Format
from buckler.table import Encounter


def log_text(encounter: Encounter, format: Format = "text") -> str:
    """The referee's whole log, with the fighters, the rules and the seed."""
    fight = expect("encounter", encounter, Encounter, "an encounter").fight
    blocks: list[Block] = [lineup(fight)]
    for number, lines in groupby(encounter.log(), lambda line: line.round):
        # The heading says what a round's first line would.
        told = [line.text for line in lines if line.text.rstrip(".") != f"Round {number}"]
        blocks += [Heading(f"Round {number}"), Items(told)] if told else []
    state = encounter.document()
    auto = [f"--auto={it['name']}" for it in state["fighters"] if it["auto"]]
    note = Text(
        f"The program's dice followed from seed {encounter.seed}; dice that were typed in, "
        "choices and rulings are in the log. The fighters are as the referee last left them."
    )
    again = to_repeat([note, *_files(fight)], ["play", FIGHT_FILE, "--seed", encounter.seed, *auto])
    title = f"{encounter.title}, under {state['rules_label']}"
    return render(Report(title, blocks, None, lambda: again), format)


def _files(fight: Fight) -> list[Code]:
    try:
        return [file_block(FIGHT_FILE, fight_text(fight))]
    except BucklerError:
        # Rules that lack built-in gear need a file of their own.
        return fight_files([fight])[1]
