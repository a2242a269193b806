"""Iconoclast's FORGE system, and its "Combat Reactions"."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from buckler.games import parts
    from buckler.games.iconoclast import (
        anydice,
        board,
        card,
        form,
        kernels,
        lab,
        machine,
        odds,
        referee,
        schema,
        starter,
        stored,
        tactics,
    )

    # The type checker holds each part to its interface.
    _ = parts.Parts(
        schema,
        machine,
        tactics,
        odds,
        kernels,
        referee,
        board,
        form,
        lab,
        card,
        anydice,
        starter,
        stored,
    )
