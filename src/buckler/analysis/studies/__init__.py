"""Questions that take many fights to answer."""
