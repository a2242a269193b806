"""What a player sees and may answer. His view is built up from what he may know, never cut down.

He knows the numbers of his own side and of fighters who are `open`, and nothing at all of those
who are `hidden`. His view has these fields of the referee's state document, and no others:

    id, revision, game, rules, rules_label, round, beat, approach, order, modifiers, matrix,
    timeline
    fighters  {id, number, name, side, down, weapon, conditions, mine}; and, if he knows the
              numbers, health, max_health, gear and numbers
    pending   for his own fighter, the referee's, where an option's `odds` are null if they would
              tell of a foe; for anyone else, {kind: "waiting", fighter (or null), text}; or the end
    log       [{step, round, kind, text}]

In the timeline, a blow's `sender` and `damage` are null if he cannot know them.
"""

from collections.abc import Collection, Iterator

from buckler.engine.play import End, Event
from buckler.engine.schema import Document
from buckler.table.document import Scene, modifier, prompt
from buckler.table.ids import is_fighter_id
from buckler.table.moment import Moment, Seat

# The events whose full text holds nothing but the numbers of their fighters.
_ARITHMETIC = frozenset(("roll", "cell", "damage", "blow", "miss", "check", "cost"))
# The events whose `own` and `seen` texts speak of their first fighter alone.
_FELT = frozenset(("roll", "damage"))


def seat(moment: Moment, player: Collection[str | int]) -> Seat:
    sheets = moment.fight.fighters
    player = [player] if isinstance(player, str) else player
    # No name can pass for an id, or a link could be had by naming a fighter after it.
    names = {it for it in player if isinstance(it, str) and not is_fighter_id(it)}
    mine = frozenset(
        who
        for who in moment.present
        if who in player or moment.ids[who] in player or sheets[who].name in names
    )
    visible = frozenset(range(len(sheets))).difference(moment.hidden) | mine
    sides = {sheets[who].side for who in mine}
    known = frozenset(who for who in visible if sheets[who].side in sides or who in moment.open)
    return Seat(mine, visible, known)


def view(scene: Scene, player: Collection[str | int]) -> Document:
    state = scene.moment.state
    mine, visible, known = place = seat(scene.moment, player)
    return {
        **scene.heading(),
        "fighters": [
            scene.fighter(who, who in known) | {"mine": who in mine}
            for who in scene.cards
            if who in visible
        ],
        "pending": _pending(scene, place),
        "order": [state.name(who) for who in scene.order if who in visible],
        "modifiers": [
            modifier(state, each, known)
            for each in state.modifiers
            if not each.fighters or known.intersection(each.fighters)
        ],
        **scene.drawing(place),
        "log": list(_log(scene, place)),
    }


def _pending(scene: Scene, place: Seat) -> Document:
    moment, asked = scene.moment, scene.asked
    if isinstance(asked, End):
        sides = {moment.fight.fighters[who].side for who in place.visible}
        if asked.winner in (*sides, None):
            return prompt(moment, moment.state, asked, place.visible, place.known)
        return {"kind": "end", "winner": None, "text": "The fight is over."}
    if asked.fighter not in place.mine:
        name = moment.state.name(asked.fighter) if asked.fighter in place.visible else None
        return {"kind": "waiting", "fighter": name, "text": f"Waiting for {name or 'the referee'}."}
    state, caveat = moment.board.as_known(moment.state, asked, place.known)
    asked = moment._replace(state=state).asked()
    pending = prompt(moment, state, asked, place.visible, place.known)
    for each in (pending, *pending.get("options", ())):
        each.pop("words", None)
    return pending | {"text": f"{pending['text']} {caveat}".strip()}


def _log(scene: Scene, place: Seat) -> Iterator[Document]:
    for step in scene.recent:
        # What was hidden then stays untold, and so does the past of one who is hidden now.
        visible = place.visible.difference(step.hidden) | place.mine
        for event, round in step.dated():
            if text := _told(event, visible, place.known & visible):
                yield {"step": step.number, "round": round, "kind": event.kind, "text": text}


def _told(event: Event, visible: frozenset[int], known: frozenset[int]) -> str:
    if event.kind == "end":
        return "The fight is over."
    involved = event.fighters[:1] if event.kind in _FELT else event.fighters
    if not visible.issuperset(involved):
        return ""
    if event.kind in _ARITHMETIC and event.fighters:
        if known.issuperset(event.fighters):
            return event.text
        if event.own and event.fighters[0] in known:
            return event.own
    return event.seen
