"""A score in a sentence."""


def score_text(score: float) -> str:
    """What is all but certain is never written as certain."""
    if score < 0.001:
        return "under 0.1%"
    return "over 99.9%" if score > 0.999 else f"{score:.1%}"
