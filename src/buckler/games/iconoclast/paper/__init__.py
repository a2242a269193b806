"""Iconoclast in writing: the rules card, AnyDice programs and starting files."""
