"""The referee's overrules, and what each does to a moment."""
