"""A game, as everything else knows it."""

from dataclasses import dataclass
from pathlib import Path

from buckler.engine.card import AnyDice, Card, Starter
from buckler.engine.form import Form
from buckler.engine.lab import Lab
from buckler.engine.odds import Odds
from buckler.engine.play import Machine, Tactics
from buckler.engine.referee import Board, Referee
from buckler.engine.schema import Schema
from buckler.engine.stored import Stored


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    title: str
    rules_folder: Path
    schema: Schema
    machine: Machine
    tactics: Tactics
    odds: Odds
    referee: Referee
    board: Board
    stored: Stored
    form: Form
    lab: Lab
    card: Card
    anydice: AnyDice
    starter: Starter
