"""A rule set's exchanges as forks and branches, with their chances at every pair of DXs."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from buckler.dice import Dice
from buckler.engine.play import COUNTED
from buckler.fast.tft.conditions import Changes
from buckler.fast.tft.fighters import KINDS
from buckler.fast.tft.records import BRANCH, EXCHANGE, FORK, NONE
from buckler.games.tft.body import Change
from buckler.games.tft.effects import ATTACKER, DEFENDER, EFFECTS, Effect, Effects, new_round
from buckler.games.tft.exchange import (
    HIGHEST_DX,
    LOWEST_DX,
    Exchange,
    Level,
    Procedure,
    Reader,
    exchange,
    reading_ways,
)
from buckler.jit import Array
from buckler.jit.sampling import CHANCE, SURE, with_aliases

_DXS = range(LOWEST_DX, HIGHEST_DX + 1)
_NO_WOUND = Effect("", DEFENDER)


class Link(NamedTuple):
    """A stretch of a list of effects: the changes to each of the two, then a wound."""

    changes: tuple[tuple[Change, ...], tuple[Change, ...]] = ((), ())
    wound: Effect | None = None


class Forks(NamedTuple):
    """Those of the Tables, with what their branches' numbers for `changes` and `wounds` mean."""

    exchanges: Array
    forks: Array
    branches: Array
    counts: Array
    chances: Array
    changes: Changes
    wounds: tuple[Effect, ...]

    @property
    def counters(self) -> bool:
        return any(wound.on == ATTACKER for wound in self.wounds)


@lru_cache(maxsize=64)
def forks_of(rules: Procedure, drawn: bool) -> Forks:
    changes: dict[tuple[Change, ...], int] = {(): 0, (new_round,): 1}
    wounds = {_NO_WOUND: 0}
    forks: list[tuple[int, int, bool]] = []
    branches: list[tuple[int, ...]] = []
    counts: list[tuple[int, ...]] = []
    blocks: list[Array] = []

    def add_branch(link: Link, count: tuple[int, ...], fork: int) -> None:
        both = [changes.setdefault(it, len(changes)) for it in link.changes]
        wound = link.wound or _NO_WOUND
        branches.append((*both, wound.on, wounds.setdefault(wound, len(wounds)), fork))
        counts.append(count)

    def add(it: Exchange) -> tuple[int, ...]:
        outcomes, chances = _outcomes(it)
        fork, first = len(forks), len(branches)
        forks.append((first, first + len(outcomes), False))
        # What follows an outcome's first link is a fork of one branch for each further link.
        later: list[tuple[int, Link, int]] = []
        for number, (links, count) in enumerate(outcomes):
            for place, link in enumerate(links):
                then = fork + 1 + len(later) + bool(place) if place + 1 < len(links) else NONE
                if place:
                    later.append((number, link, then))
                else:
                    add_branch(link, count, then)
        for _, link, then in later:
            forks.append((len(branches), len(branches) + 1, False))
            add_branch(link, (0,) * len(counts[-1]), then)
        start, numbers = sum(block.size for block in blocks), np.arange(first, len(branches))
        block = np.empty((*chances.shape[:2], len(numbers)), CHANCE)
        block["keep"], block["value"], block["alias"] = SURE, numbers, numbers
        own = block[..., : len(outcomes)]
        own["chance"] = chances
        block["chance"][..., len(outcomes) :] = chances[..., [it[0] for it in later]] > 0
        if drawn:
            own[:] = with_aliases(own)
        blocks.append(block)
        width = len(branches) - first
        return (
            fork,
            len(branches),
            start - first,
            width * chances.shape[1],
            width * bool(it.defense),
        )

    by_kind = [[exchange(rules, defense, kind) for defense in rules.defenses] for kind in KINDS]
    added = {it: add(it) for it in dict.fromkeys(it for row in by_kind for it in row)}
    return Forks(
        np.array([[added[it] for it in row] for row in by_kind], EXCHANGE),
        np.array(forks, FORK),
        np.array(branches, BRANCH),
        np.array(counts, float),
        np.frombuffer(bytearray().join(block.data for block in blocks), CHANCE),
        tuple(changes),
        tuple(wounds),
    )


def _outcomes(it: Exchange) -> tuple[list[tuple[list[Link], tuple[int, ...]]], Array]:
    """The links and counts of each outcome, and its chance by attack DX and defense DX."""
    numbers: dict[tuple[tuple[Link, ...], tuple[int, ...]], int] = {}
    cells = np.zeros((len(it.table), len(Level) if it.defense else 1), int)
    for attack, defense, effects, rolls in it.cells():
        links = _links(effects)
        count = (rolls + sum(bool(link.wound) for link in links), *map(effects.count, COUNTED))
        cells[attack, defense or 0] = numbers.setdefault((links, count), len(numbers))
    defenses = _readings(it.defense) if it.defense else np.ones((1, 1))
    by_attack = defenses @ np.eye(len(numbers))[cells]
    chances = np.tensordot(_readings(it.attack), by_attack, 1)
    # A wound stays in the first fork only if all that goes with it is as with the first such wound.
    wounding = [(links[0].changes, links[0].wound.on) for links, _ in numbers if links[0].wound]
    outcomes = []
    for links, count in numbers:
        head, *rest = links
        apart = head.wound and (rest or (head.changes, head.wound.on) != wounding[0])
        outcomes.append(([Link(), *links] if apart else [*links], count))
    return outcomes, chances


@lru_cache(maxsize=256)
def _links(effects: Effects) -> tuple[Link, ...]:
    links: list[Link] = []
    changes: tuple[list[Change], list[Change]] = ([], [])
    for effect in map(EFFECTS.__getitem__, effects):
        if effect.change:
            changes[effect.on].append(effect.change)
        if effect.times:
            links.append(Link((tuple(changes[0]), tuple(changes[1])), effect))
            changes = ([], [])
    if any(changes) or not links:
        links.append(Link((tuple(changes[0]), tuple(changes[1]))))
    return tuple(links)


@lru_cache(maxsize=64)
def _readings(roll: Reader) -> Array:
    """The chance of each reading, by DX."""
    return np.array([reading_ways(roll, dx) for dx in _DXS]) / roll.dice.ways


@lru_cache(maxsize=1024)
def amounts_of(wound: Effect, dice: Dice, drawn: bool) -> Array:
    """The chance of each amount of a wound, in rising order."""
    chances, all_ways = dict[int, float](), dice.ways
    for rolled, ways in dice.totals():
        amount = wound.damage(rolled + dice.add)
        chances[amount] = chances.get(amount, 0) + ways / all_ways
    amounts = np.array([(it, SURE, amount, amount) for amount, it in chances.items()], CHANCE)
    return with_aliases(amounts) if drawn else amounts
