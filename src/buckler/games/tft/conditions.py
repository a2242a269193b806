"""The rules that depend on a fighter's condition, as functions that the kernels compile too."""

WEAK_AT = 3
NO_LIMIT = 1 << 14


def stun_penalty(stunned: bool) -> int:
    return -2 if stunned else 0


def wound_penalty(health: int) -> int:
    return -3 if health <= WEAK_AT else 0


def position_bonus(prone: bool, side: bool, rear: bool) -> int:
    """What an attack roll gains from where and how its target is."""
    if prone or rear:
        return 4
    return 2 if side else 0


def initiative(attack_dx: int, charging: bool) -> int:
    """Of those who have yet to act, the highest acts."""
    return attack_dx + (NO_LIMIT if charging else 0)


def approaching(round: int, approach: int) -> bool:
    return round <= approach


def charging(charge: bool, holds_pole: bool, round: int, approach: int) -> bool:
    return round == approach + 1 and charge and holds_pole


def shield_counts(has_shield: bool, prone: bool, front: bool) -> bool:
    return has_shield and front and not prone


def can_block(
    prone: bool, rear: bool, shielded: bool, parries: bool, ranged: bool, blocks_left: int
) -> bool:
    if prone or rear or blocks_left <= 0:
        return False
    return shielded or (parries and not ranged)


def guard_bonus(shielded: bool, shield_defense: int, parry_dx: int) -> int:
    """What defense DX gains from the thing that he blocks with."""
    return shield_defense if shielded else parry_dx


def can_defend(prone: bool, rear: bool, holds_melee: bool, ranged: bool) -> bool:
    """Whether Defend counts against an attack."""
    return not prone and not rear and (holds_melee or ranged)


def first_reaches(taken: int, damage: int, threshold: int) -> bool:
    """Whether `damage`, on top of what was `taken` this round, is what stuns or fells him."""
    return (taken < threshold) & (threshold <= taken + damage)
