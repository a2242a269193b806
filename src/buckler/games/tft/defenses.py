"""How a fighter meets an attack: he blocks, he Defends, or he takes it."""

from buckler.games.tft.actions import after_action
from buckler.games.tft.body import Arms, Body, Change, unchanged
from buckler.games.tft.combatant import WEAK_AT, Combatant, Threat
from buckler.games.tft.exchange import BLOCK, DEFEND, HIGHEST_DX, TAKE, procedure
from buckler.games.tft.schema import Rules


def _defend(arms: Arms, body: Body) -> Body:
    if body.acted or body.prone:
        return body
    return after_action(arms, body, "wait")._replace(defending=True)


def _count_block(arms: Arms, body: Body) -> Body:
    return body._replace(blocks=body.blocks + 1) if body.blocks < arms.most_blocks else body


DECLARING: dict[str, Change] = {TAKE: unchanged, DEFEND: _defend}
"""What each choice costs, before any die is thrown."""
USING: dict[str, Change] = {TAKE: unchanged, DEFEND: unchanged, BLOCK: _count_block}
"""What each defense does to him who rolls it."""


def _aware(it: Combatant, threat: Threat) -> bool:
    return not (it.body.prone or threat.facing == "rear" or threat.unseen)


def _can_block(it: Combatant, threat: Threat) -> bool:
    limit = it.rules.options.blocks_per_round
    if limit is not None and it.body.blocks >= limit:
        return False
    return it.shielded(threat) or (not threat.ranged and it.rules.parries(it.held))


def _can_defend(it: Combatant, threat: Threat) -> bool:
    return threat.ranged or it.held.melee


def choices(it: Combatant, threat: Threat) -> tuple[str, ...]:
    """What he may declare before any die is thrown: nothing, if he has no choice."""
    free = it.rules.defense == "stock" and not it.body.acted
    return (DEFEND, TAKE) if free and _aware(it, threat) and _can_defend(it, threat) else ()


def defense_of(it: Combatant, threat: Threat) -> str:
    """The defense that the attack meets, once he has declared."""
    if not _aware(it, threat):
        return TAKE
    if it.rules.defense == "stock":
        return DEFEND if it.body.defending and _can_defend(it, threat) else TAKE
    return BLOCK if _can_block(it, threat) else TAKE


def guard_changes(rules: Rules, chooses: bool) -> list[tuple[Change, Change]]:
    """What declaring a defense and then using one can do to a fighter."""
    known = procedure(rules).defenses
    declared = [name for name in known if name in DECLARING] if chooses else [TAKE]
    return list(dict.fromkeys((DECLARING[one], USING[it]) for one in declared for it in known))


def blocks_that_matter(it: Combatant, modifiers: int) -> int:
    """Past so many in a round, more change nothing, though `modifiers` move his DX either way."""
    repeat, limit = it.rules.options.repeat_block, it.rules.options.blocks_per_round
    if limit is not None or not repeat:
        return limit or 0
    worst = it._replace(body=Body(WEAK_AT, stunned=True))
    terms = {*worst.defense_dx(Threat()), *worst.defense_dx(Threat(no_cover=True))}
    against = sum(abs(amount) for _, amount in terms if amount * repeat < 0)
    return (against + modifiers + HIGHEST_DX * (repeat > 0)) // abs(repeat) + 1
