"""What the table needs of a game beyond its machine: a referee's changes, and what to show."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Annotated, Any, NamedTuple, Protocol

from pydantic import Field

from buckler import limits
from buckler.dice import chance_json, rough_percent
from buckler.engine.odds import Pairing
from buckler.engine.play import (
    ATTACK,
    ATTACK_WORDS,
    OTHER_WORDS,
    Decision,
    Event,
    Roll,
    Term,
    total,
)
from buckler.engine.schema import WHOLE, Document, Fight, Model

Fighters = frozenset[int]
MOST_DAMAGE = 1_000_000
Points = Annotated[int, Field(ge=-MOST_DAMAGE, le=limits.HEALTH), WHOLE]


class Referee(Protocol):
    """A game's `referee` module."""

    @property
    def Body(self) -> type: ...
    @property
    def Condition(self) -> type[Model]:
        """What the referee can set of a fighter besides his sheet."""

    @property
    def FIXED(self) -> tuple[str, ...]:
        """The fields of a sheet that mean nothing once the fight has begun."""

    @property
    def CLOCK(self) -> tuple[str, ...]:
        """The state's fields that tell the time."""

    @property
    def DICE_MEAN(self) -> str | None:
        """The option that dice stand for, if they are given at a decision."""

    def rolls_defense(self, rules: Any, /) -> bool:
        """Whether anyone ever makes a defense roll under these rules."""

    def first_state(self, fight: Fight, /) -> Any: ...

    def fresh_body(self, rules: Any, sheet: Any, /) -> Any: ...

    def condition(self, state: Any, fighter: int, /) -> Model: ...

    def with_condition(self, state: Any, fighter: int, condition: Any, /) -> Any: ...

    def refitted(self, state: Any, fighter: int, sheet: Any, /) -> Any:
        """His body once he has this sheet in place of his own. His wounds stay."""

    def resume(self, state: Any, log: list[Event], /) -> Any:
        """Fit an exchange that is under way to fighters who have been changed."""

    def hurt(self, state: Any, fighter: int, amount: int, armor: bool, log: list[Event], /) -> Any:
        """Deal damage outside any attack."""

    def rested(self, rules: Any, sheet: Any, body: Any, carry: bool, /) -> Any:
        """His body as a second fight begins: with his wounds and wear if `carry`, else whole."""

    def sound(self, state: Any, /) -> bool:
        """Whether a state from a file is one that the machine can go on from."""


class Card(NamedTuple):
    """A fighter at a glance. Anyone can see `weapon` and `conditions`."""

    max_health: int
    weapon: str
    conditions: list[str]
    gear: list[str]
    numbers: dict[str, int]


class Choice(NamedTuple):
    """An option with its cost and odds. `words` are the fields of a Word that apply to it."""

    id: str
    label: str
    cost: str
    summary: str = ""
    odds: Document | None = None
    words: tuple[str, ...] = ()

    def to_json(self) -> Document:
        return self._asdict() | {"words": ["from" if it == "facing" else it for it in self.words]}


class Board(Protocol):
    """A game's `board` module. It tells no number of a fighter who is not `known`."""

    def card(self, state: Any, fighter: int, /) -> Card: ...

    def order(self, state: Any, /) -> list[int]:
        """Those yet to go in this round or beat, the next first."""

    def question(self, state: Any, asked: Decision | Roll, /) -> str:
        """The prompt in words. It names no foe."""

    def choices(self, state: Any, decision: Decision, known: Fighters, /) -> list[Choice]: ...

    def drawing(
        self, state: Any, cell: Mapping[str, Any] | None, visible: Fighters, known: Fighters, /
    ) -> Document:
        """The game's own fields of the state document. `cell` is the last `cell` event's data."""

    def as_known(self, state: Any, asked: Decision | Roll, known: Fighters, /) -> tuple[Any, str]:
        """The state as the one who is asked believes it to be, and a caveat if it may differ."""


def attack_choice(option: str, cost: str, summary: str, odds: Pairing | None) -> Choice:
    label = f"Attack {option.removeprefix(ATTACK)}"
    return Choice(option, label, cost, summary, attack_json(odds) if odds else None, ATTACK_WORDS)


def attack_json(odds: Pairing) -> Document:
    return {
        "attack": odds.attack,
        "defense": odds.defense,
        "outcomes": {name: chance_json(chance) for name, chance in odds.outcomes.items()},
        "mean_damage": odds.mean_damage,
    }


def other_choice(cost: str, against: str, success: Fraction, *words: str) -> Choice:
    summary = f"a check against {against} succeeds {rough_percent(success)}"
    odds = {"success": chance_json(success)}
    return Choice("other", "Something else", cost, summary, odds, (*OTHER_WORDS, *words))


def damage_event(name: str, fighter: int, amount: int, stops: list[Term], health: Term) -> Event:
    """Damage from outside any attack. `health` is what the game calls it, and what he had."""
    damage, (called, had) = max(0, amount - total(stops)), health
    stopped = "".join(f", {layer} stops {some}" for layer, some in stops if some)
    text = f"{name} takes {damage}{f' ({amount}{stopped})' if stopped else ''}"
    seen = f"{name} is wounded." if damage else f"{name} is unhurt."
    text += f": {called} {had} to {had - damage}."
    return Event("damage", (fighter,), text, seen, {"damage": damage})


def among(state: Any, fighters: Iterable[int | None]) -> bool:
    """Whether all that are given are places of the state's fighters."""
    return all(who is None or 0 <= who < len(state.bodies) for who in fighters)
