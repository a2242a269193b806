"""The modules that a game's package has, by name, and the interface that each must meet."""

from typing import NamedTuple

from buckler.games.card import AnyDice, Card, Starter
from buckler.games.form import Form
from buckler.games.kernels import Kernels
from buckler.games.lab import Lab
from buckler.games.odds import Odds
from buckler.games.play import Machine, Tactics
from buckler.games.referee import Board, Referee
from buckler.games.schema import Schema
from buckler.games.stored import Stored


class Parts(NamedTuple):
    """For the type checker only: at run time each part is imported when it is first used."""

    schema: Schema
    machine: Machine
    tactics: Tactics
    odds: Odds
    kernels: Kernels
    referee: Referee
    board: Board
    form: Form
    lab: Lab
    card: Card
    anydice: AnyDice
    starter: Starter
    stored: Stored
