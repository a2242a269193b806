"""The referee's state document.

    id, revision, title, game, rules, seed, round, beat (Iconoclast only), can_undo, can_redo
    rules_label  the rules' name, marked if they were edited
    approach   the rounds that are left before the sides meet, counting this one
    fighters   those not removed: {id, number, name, side, health, max_health, down, weapon (held),
               conditions: [text], gear: [text], numbers: {label: n}, auto, sight,
               fields: {name: value}}
    editable   what the overrule `set` can change, with the values in each fighter's `fields`:
               [{name, kind: number|flag|choice|text, choices (of a choice), signed (of a
               bonus), help}]
    order      the names of those yet to go in this round or beat, the next first
    modifiers  [{id, name, amount, rolls, fighters: [name] (none: everyone), last_round}]
    pending    always with `kind`, and with `text`, the question in words:
        decision  fighter, purpose (action|defend|reaction), foe, options: [{id, label, cost (text),
                  summary (the odds as text), odds (or null), words (the Reply fields that apply)}]
        roll      fighter, purpose (attack|defense|damage|check), foe, dice ("3d6"), add (to the
                  dice), goal (or null), faces_matter, words
        end       winner (a side, or null)
               `paused` is true if tactics have stopped in a fight that goes nowhere; an empty
               answer lets them go on.
    matrix     under a matrix: {levels: ["CS", ...], rows: [[outcome]], cell, cells}. `cell` is null
               or the last rolled {attack: "S", defense: "F", outcome}; `defense` and `outcome`
               are null between the two rolls. `cells` has all that were rolled since the last thing
               that a person did, each with its `attacker` and `defender`
    timeline   in Iconoclast, the six beats from the present one on: [{round, beat, kind:
               action|reaction, acting: [name], lost: [name], blows: [{sender, target, damage,
               unseen}] (that land in it)}]
    log        the last steps' lines: [{step, round, kind, text, dice, faces}]. A line whose `dice`
               is not null is a roll that can be corrected.

An attack's `odds` are {attack, defense, outcomes: {outcome: CHANCE}, mean_damage}; a reaction's
are {success: CHANCE, mean_damage, beats}.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from buckler.engine.board import Card
from buckler.engine.play import Decision, End, Modifier, Roll
from buckler.engine.schema import Document
from buckler.table.moment import Moment, Seat
from buckler.table.referee import sheets
from buckler.table.saving.database import Head
from buckler.table.steps import Step, lines

RECENT_STEPS = 40


@dataclass(frozen=True)
class Scene:
    """An encounter at one revision, with what all views of it share."""

    head: Head
    moment: Moment
    recent: list[Step]
    with_cells: list[Step]

    @cached_property
    def cards(self) -> dict[int, Card]:
        """A card for each fighter who has not been removed."""
        state, board = self.moment.state, self.moment.board
        return {who: board.card(state, who) for who in self.moment.present}

    @cached_property
    def order(self) -> list[int]:
        return self.moment.board.order(self.moment.state)

    @cached_property
    def asked(self) -> Decision | Roll | End:
        return self.moment.asked()

    @cached_property
    def rules_label(self) -> str:
        return self.moment.rules_label

    @cached_property
    def _drawn_state(self) -> Any:
        """The state, in which one who absorbed unasked has not used his beat: it may be lost.

        Only the steps tell that from a reaction that he chose, and whose lockout begins after it.
        """
        state, unasked = self.moment.state, set[int]()
        for step in self.recent:
            unasked.update(who for it in step.events if it.kind == "absorb" for who in it.fighters)
            if step.prompt and step.prompt.purpose == "reaction":
                unasked.difference_update(step.prompt.fighters)
        for who in unasked.intersection(self.moment.present):
            state = state.with_body(who, state.bodies[who]._replace(acted=False))
        return state

    def document(self) -> Document:
        moment, head, state = self.moment, self.head, self.moment.state
        everyone = frozenset(range(len(state.bodies)))
        pending = prompt(moment, state, self.asked, everyone, everyone)
        if not isinstance(self.asked, End) and self.asked.fighter in moment.auto:
            pending["paused"] = True
        return {
            **self.heading(),
            "title": head.title,
            "seed": head.seed,
            "fighters": [
                self.fighter(who, numbers=True)
                | {
                    "auto": who in moment.auto,
                    "sight": moment.sight(who),
                    "fields": sheets.values(moment, who),
                }
                for who in self.cards
            ],
            "pending": pending,
            "order": [state.name(who) for who in self.order],
            "modifiers": [modifier(state, each, everyone) for each in state.modifiers],
            **self.drawing(Seat(everyone, everyone, everyone)),
            "log": [line._asdict() for line in lines(self.recent)],
            "can_undo": head.step > head.floor,
            "can_redo": head.step < head.top,
            "editable": sheets.editable(moment),
        }

    def heading(self) -> Document:
        moment, fight = self.moment, self.moment.fight
        return {
            "id": self.head.id,
            "revision": self.head.revision,
            "game": fight.rules.game,
            "rules": fight.rules.name,
            "rules_label": self.rules_label,
            **moment.clock,
            "approach": max(0, fight.approach + 1 - moment.state.round),
        }

    def drawing(self, seat: Seat) -> Document:
        """The game's own fields, as far as one in this seat may see them."""
        moment, (mine, visible, known) = self.moment, seat
        cell = (
            moment.cell.data if moment.cell and visible.issuperset(moment.cell.fighters) else None
        )
        drawn = moment.board.drawing(self._drawn_state, cell, visible, known)
        if "matrix" in drawn:
            drawn["matrix"]["cells"] = [
                {key: (event.data or {}).get(key) for key in ("attack", "defense", "outcome")}
                | dict(
                    zip(
                        ("attacker", "defender"),
                        map(moment.state.name, event.fighters),
                        strict=True,
                    )
                )
                for step in self.with_cells
                for event in step.events
                if event.kind == "cell" and len(event.fighters) == 2
                if (visible.difference(step.hidden) | mine).issuperset(event.fighters)
            ]
        return drawn

    def fighter(self, who: int, numbers: bool) -> Document:
        state, card = self.moment.state, self.cards[who]
        seen = {
            "id": self.moment.ids[who],
            "number": who,
            "name": state.name(who),
            "side": state.fight.fighters[who].side,
            "down": not state.up(who),
            "weapon": card.weapon,
            "conditions": list(card.conditions),
        }
        if not numbers:
            return seen
        health = {"health": state.bodies[who].health, "max_health": card.max_health}
        return seen | health | {"gear": list(card.gear), "numbers": dict(card.numbers)}


def modifier(state: Any, each: Modifier, visible: frozenset[int]) -> Document:
    return each._asdict() | {"fighters": [state.name(it) for it in each.fighters if it in visible]}


def prompt(
    moment: Moment,
    state: Any,
    asked: Decision | Roll | End,
    visible: frozenset[int],
    known: frozenset[int],
) -> Document:
    """`pending` for one who is aware of the `visible` fighters, and has the numbers of `known`."""
    if isinstance(asked, End):
        text = f"{asked.winner} won." if asked.winner else "It is a draw."
        return {"kind": "end", "winner": asked.winner, "text": f"The fight is over. {text}"}
    board = moment.board
    common = {
        "fighter": state.name(asked.fighter),
        "purpose": asked.purpose,
        "foe": state.name(asked.foe) if asked.foe in visible else None,
        "text": board.question(state, asked),
    }
    if isinstance(asked, Decision):
        choices = board.choices(state, moment.offered(asked, visible), known)
        return {"kind": "decision", **common, "options": [each.to_json() for each in choices]}
    return {
        "kind": "roll",
        **common,
        "dice": str(asked.dice._replace(add=0)),
        "add": asked.dice.add,
        "goal": asked.goal,
        "faces_matter": bool(asked.alike),
        "words": ["modifier"],
    }
