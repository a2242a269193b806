"""The Fantasy Trip, and Sgt Hulka's house rule "Active Defense: the Block"."""

from pathlib import Path

from buckler.engine.game import Game
from buckler.games.tft import lab, machine, odds, schema, tactics
from buckler.games.tft.paper import anydice, card, starter
from buckler.games.tft.table import board, form, referee, stored

TFT = Game(
    "tft",
    "The Fantasy Trip",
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
