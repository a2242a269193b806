"""Encounters on disk: the SQLite file, the stored forms, and exported files."""
