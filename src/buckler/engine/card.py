"""What a game says about itself on paper: its rules card, its fighters, its AnyDice program."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from buckler.engine.odds import Question
from buckler.engine.schema import BaseFighter


class Section(NamedTuple):
    """A part of the card: a table, whose first `labels` columns are words, and then lines."""

    title: str
    lines: Sequence[str] = ()
    head: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    labels: int = 1


class Card(Protocol):
    """A game's `card` module."""

    @property
    def COMPARED(self) -> tuple[str, ...]:
        """The rules that a fight is compared under when none are named."""

    def sections(self, rules: Any, /) -> list[Section]:
        """The rules in force, as a referee needs them."""

    def usual_odds(self, rules: Any, /) -> dict[str, range]:
        """The values that the card gives odds for, as arguments of `odds_table`."""

    def describe(self, fighter: Any, /) -> str:
        """A fighter's sheet on one line."""


class AnyDice(Protocol):
    """A game's `anydice` module."""

    def program(self, rules: Any, question: Question, /) -> str:
        """An AnyDice program for a question that the game's odds accept."""


class Starter(Protocol):
    """A game's `starter` module: the parts of new files that only it can write."""

    @property
    def FIGHTERS(self) -> str:
        """Two fighters, with more fields to try in comments."""

    def tables(self, rules: Any, /) -> str:
        """Tables that a rules file can hold besides its options, all in comments."""

    def words(self, rules: Any, /) -> Mapping[str, Sequence[str]]:
        """Words that a fighter's fields take, for an editor to offer."""


def other_fields(fighter: BaseFighter, told: set[str]) -> list[str]:
    """The fields besides those `told` that are not at their defaults, as `hits 2` or `charge`."""
    fields = fighter.model_dump(exclude={"name", "side", *told}, exclude_defaults=True)
    return [key if value is True else f"{key} {value}" for key, value in fields.items()]


def spans(numbers: Sequence[int]) -> str:
    """Rising numbers with their runs joined: `3-5, 16`."""
    starts = [number for number in numbers if number - 1 not in numbers]
    ends = [number for number in numbers if number + 1 not in numbers]
    return ", ".join(f"{a}-{b}" if a < b else f"{a}" for a, b in zip(starts, ends, strict=True))


def signed(number: int) -> str:
    return f"{number:+}" if number else "0"
