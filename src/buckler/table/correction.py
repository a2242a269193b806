"""Correcting an earlier roll: the one thing that plays steps again."""

from buckler.errors import BucklerError, IllegalError
from buckler.games.play import Decision, End, Event, Lot, Roll
from buckler.games.schema import Document
from buckler.table.answers import read_reply, read_throw
from buckler.table.moment import patched
from buckler.table.overrules import read_overrule
from buckler.table.run import Run
from buckler.table.steps import Step, prompt_of

# These bear on no prompt, and to drop one could give away what the referee hides.
_ALWAYS_KEPT = ("note", "sight", "auto")


def correct(run: Run, number: int, since: list[Step], faces: str) -> list[str]:
    """Give step `number`, the first of `since`, other faces. Returns the answers dropped."""
    no_roll = IllegalError(f"step {number} is not a roll in the log")
    if not since or since[0].number != number or since[0].kind != "answer" or since[0].struck:
        raise no_roll
    patch: Document = {}
    for step in reversed(since):
        patch |= step.before
    was_hidden = run.moment.hidden
    moment, wrong = patched(run.moment, patch), since[0]
    asked = moment.machine.pending(moment.state)
    if not isinstance(asked, Roll):
        raise no_roll
    throw = read_throw(read_reply(faces).answer, asked.dice, asked.alike)
    whose = f"{moment.state.name(asked.fighter)}'s {asked.purpose} roll"
    text = f"Correction: {whose} of {wrong.answer} in round {wrong.round} was really {throw}."
    run.record("correction", moment, [Event("correction", (), text)], corrects=number)
    run.give(throw, wrong.word)
    dropped: list[str] = []
    for step in since[1:]:
        if step.struck or step.kind not in ("answer", "lot", "overrule"):
            continue
        always = isinstance(step.answer, dict) and step.answer.get("do") in _ALWAYS_KEPT
        kept = (always or not dropped) and _play_again(run, step)
        if not kept and step.kind != "lot":
            dropped.append(_describe(step))
    if dropped:
        # Whoever was hidden stays so, even if the step that hid him could not be kept.
        hidden = {*run.moment.hidden, *(who for who in run.moment.present if who in was_hidden)}
        listed = [Event("dropped", (), f"Dropped: {each}") for each in dropped]
        run.record("remark", run.moment._replace(hidden=tuple(sorted(hidden))), listed)
    return dropped


def _play_again(run: Run, step: Step) -> bool:
    if step.kind != "lot":
        run.draw_lots()
    asked = run.pending()
    try:
        if isinstance(step.answer, dict):
            run.overrule(read_overrule(step.answer))
        elif isinstance(asked, End) or prompt_of(run.moment, asked) != step.prompt:
            return False
        elif isinstance(asked, Roll):
            run.give(read_throw(str(step.answer), asked.dice, asked.alike), step.word)
        elif isinstance(asked, Lot | Decision):
            run.give(step.answer if isinstance(step.answer, int) else str(step.answer), step.word)
    except BucklerError:
        return False
    return True


def _describe(step: Step) -> str:
    return step.events[0].text if step.events else f"the choice {step.answer}."
