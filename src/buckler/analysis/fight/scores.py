"""A score in a sentence."""

from buckler.dice import rough_percent

_UNSURE = 1e-9


def score_text(score: float) -> str:
    """A score that comes out as 0 or 1 may only be too near to it for a float to tell."""
    return rough_percent(min(max(score, _UNSURE), 1 - _UNSURE))
