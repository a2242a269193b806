"""One fight under several rules, and what changes between them."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from math import sqrt
from typing import Any

from buckler.analysis.analyze import analyze, new_seed
from buckler.analysis.results import Z95, Analysis, Comparison, Method, Progress
from buckler.errors import IllegalError
from buckler.files.fight import revise
from buckler.files.rules import RulesLike, load_each
from buckler.games import game_of
from buckler.games.schema import BaseRules, Fight

_SAME = 1e-9


def compare(
    fight: Fight,
    rules: Sequence[RulesLike],
    *,
    method: Method = "auto",
    fights: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    precision: float = 0.1,
    progress: Progress | None = None,
) -> Comparison:
    """The same fight under each of two or more `rules`, set against the first.

    The fight's own options and gear apply on top of each. The other arguments are `analyze`'s.
    """
    if isinstance(rules, str) or len(rules) < 2:
        raise IllegalError("a comparison needs at least two rules")
    versions = [_under(fight, each) for each in load_each(rules)]
    settings: Mapping[str, Any] = {
        "method": method,
        "fights": fights,
        "seed": new_seed() if seed is None else seed,
        "threads": threads,
        "precision": precision,
    }

    def report(done: int, share: float) -> None:
        if progress:
            progress((done + share) / len(versions))

    results = tuple(
        analyze(version, progress=partial(report, done), **settings)
        for done, version in enumerate(versions)
    )
    asked = (
        result.rules if isinstance(each, BaseRules) else os.fspath(each)
        for each, result in zip(rules, results, strict=True)
    )
    summary = tuple(_what_changed(results[0], each) for each in results[1:])
    return Comparison(results, summary, tuple(asked))


def _under(fight: Fight, loaded: BaseRules) -> Fight:
    if loaded.game != fight.rules.game:
        game, ours = game_of(loaded).title, game_of(fight.rules).title
        raise IllegalError(f"{loaded.name} is rules for {game}, but this is a fight of {ours}")
    game_of(loaded).schema.require_playable(loaded)
    return revise(fight, rules=loaded)


def _what_changed(base: Analysis, other: Analysis) -> str:
    side = max(base.win, key=lambda side: round(abs(other.win[side] - base.win[side]), 9))
    change = (other.win[side] - base.win[side]) * 100
    noise = 100 * Z95 * sqrt(sum(_variance(each, side) for each in (base, other)))
    if abs(change) < _SAME and not noise:
        parts = ["the chances to win are the same"]
    else:
        size = f"{abs(change):.1f}" if abs(change) >= 0.095 else f"{abs(change):.1g}"
        parts = [
            f"the chance to win for {side} {'rises' if change > 0 else 'falls'} by {size} points"
        ]
    if noise:
        parts[0] += f" ({'beyond' if abs(change) > noise else 'within'} the noise of ±{noise:.2f})"
    parts += _length_change(base, other)
    if abs(stalls := (other.stalemate - base.stalemate) * 100) >= 0.05:
        parts.append(f"stalemates {'rise' if stalls > 0 else 'fall'} by {abs(stalls):.1f} points")
    changes = ", and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
    return f"From {base.rules} to {other.rules}, {changes}."


def _variance(result: Analysis, side: str) -> float:
    if not result.fights:
        return 0.0
    low, high = result.interval[side]
    return ((high - low) / 2 / Z95) ** 2


def _length_change(base: Analysis, other: Analysis) -> list[str]:
    before, after = base.mean_rounds, other.mean_rounds
    if before is None or after is None:
        return []
    noise = sqrt(sum((each.rounds_error or 0) ** 2 for each in (base, other)))
    if abs(after - before) <= max(noise, 0.05):
        return [f"the fight lasts about as long, {after:.1f} rounds"]
    change = f"{abs(after / before - 1):.0%} {'longer' if after > before else 'shorter'}"
    return [f"the fight is {change}: {after:.1f} rounds against {before:.1f}"]
