"""The exact solver, which knows no game.

Health never rises, so a duel is a ladder with a rung for each pair of healths. A game describes
one small graph of all else that can change; it is the same on every rung. A wound leads to a lower
rung, so the only loops are rounds in which nobody is hurt, and each is a tiny linear system.
Any other fight is a ladder of one rung, with health in the graph.
"""
