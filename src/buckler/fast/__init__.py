"""Quicker ways to the answers that a game's machine gives, for the games that have them."""

from buckler.engine.schema import BaseRules
from buckler.fast.path import FastPath


def fast_path(rules: BaseRules) -> FastPath | None:
    # Each is imported when it is needed, since the other's kernels take time to set up.
    if rules.game == "tft":
        from buckler.fast.tft import path as tft

        return tft
    if rules.game == "iconoclast":
        from buckler.fast.iconoclast import path as iconoclast

        return iconoclast
    return None
