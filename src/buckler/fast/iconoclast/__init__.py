"""Iconoclast's fast path: a sampling kernel, and the graph of a duel."""
