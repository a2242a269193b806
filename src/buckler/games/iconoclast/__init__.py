"""Iconoclast's FORGE system, and its "Combat Reactions"."""

from pathlib import Path

from buckler.engine.game import Game
from buckler.games.iconoclast import lab, machine, odds, schema, tactics
from buckler.games.iconoclast.paper import anydice, card, starter
from buckler.games.iconoclast.table import board, form, referee, stored

ICONOCLAST = Game(
    "iconoclast",
    "Iconoclast",
    schema,
    machine,
    tactics,
    rules_folder=Path(__file__).parent / "rules",
    odds=odds,
    referee=referee,
    board=board,
    stored=stored,
    form=form,
    lab=lab,
    card=card,
    anydice=anydice,
    starter=starter,
)
