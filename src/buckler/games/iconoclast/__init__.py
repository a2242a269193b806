"""Iconoclast's FORGE system, and its "Combat Reactions"."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from buckler.games.iconoclast import kernels, machine, odds, schema, tactics
    from buckler.games.kernels import Kernels
    from buckler.games.odds import Odds
    from buckler.games.play import Machine, Tactics
    from buckler.games.schema import Schema

    # The type checker holds each part to its interface.
    _PARTS: tuple[Schema, Machine, Tactics, Odds, Kernels] = schema, machine, tactics, odds, kernels
