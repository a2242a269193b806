"""Exact odds of one TFT attack."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import lru_cache
from itertools import product

from buckler.dice import Dice
from buckler.engine.chances import ExchangeOdds, Pairing, Question
from buckler.engine.play import total
from buckler.engine.schema import Fight
from buckler.errors import IllegalError
from buckler.games.tft.actions import after_action, allowed
from buckler.games.tft.attack import wounds
from buckler.games.tft.body import weapon_name
from buckler.games.tft.effects import EFFECTS, Effect, Effects, damage_through
from buckler.games.tft.exchange import (
    BLOCK,
    DEFEND,
    TAKE,
    Exchange,
    effect_odds,
    exchange,
    procedure,
)
from buckler.games.tft.schema import Fighter, Rules, require_playable
from buckler.games.tft.state import (
    Attack,
    State,
    attack_goal,
    defense_goal,
    exchange_of,
    first_state,
)


def asked_about(rules: Rules, question: Question) -> Exchange:
    blocks = question.defense is not None and rules.defense != "stock"
    defense = BLOCK if blocks else DEFEND if question.defend else TAKE
    return exchange(procedure(rules), defense, "ranged" if question.ranged else "sword")


def answer(rules: Rules, question: Question) -> ExchangeOdds:
    question.only(rules.name, ("attack",), ("defense", "ranged", "defend"))
    assert question.attack is not None
    notes = []
    if rules.dice == "1d100" and question.defense is None:
        raise IllegalError(f"under {rules.name} both must roll, so give --defense")
    if rules.defense != "stock" and question.defend:
        raise IllegalError(f"under {rules.name} blocking takes the place of Defend")
    if rules.defense == "stock" and question.defense is not None:
        notes.append(f"Under {rules.name} nobody blocks, so the defense DX plays no part.")
    odds = effect_odds(asked_about(rules, question), question.attack, question.defense or 0)
    return ExchangeOdds(rules.name, question, _by_name(odds), tuple(notes))


def pairing(fight: Fight[Rules, Fighter], attacker: int, defender: int) -> Pairing:
    require_playable(fight.rules)
    # An ordinary round, with no charge, once those with empty hands have drawn.
    state = first_state(fight)._replace(round=fight.approach + 2)
    for who in (attacker, defender):
        it = state.combatant(who)
        if "draw" in allowed(it.arms, it.body, it.stage):
            state = state.with_body(who, after_action(it.arms, it.body, "draw"))
    return attack_odds(state, Attack(attacker, defender))


def attack_odds(state: State, attack: Attack) -> Pairing:
    """The odds of an attack for which no dice have been thrown yet."""
    rolls, dx = exchange_of(state, attack), total(attack_goal(state, attack))
    defense = total(defense_goal(state, attack)) if rolls.defense else None
    odds, it = effect_odds(rolls, dx, defense or 0), state.combatant(attack.attacker)
    dealt = tuple(
        (
            chance,
            tuple(
                (wound.effect, wound.dice, total(wound.stops))
                for wound in wounds(state, attack._replace(effects=effects))
                if wound.victim == attack.defender
            ),
        )
        for effects, chance in odds.items()
    )
    names = it.sheet.name, state.name(attack.defender), weapon_name(it.sheet, it.body)
    return Pairing(*names, dx, defense, _by_name(odds), dict(_damage_spread(dealt)))


def _by_name(odds: dict[Effects, Fraction]) -> dict[str, Fraction]:
    in_order = sorted(odds, key=lambda effects: [*map(list(EFFECTS).index, effects)])
    return {", ".join(effects): odds[effects] for effects in in_order}


@lru_cache(maxsize=1024)
def _damage_spread(
    dealt: tuple[tuple[Fraction, tuple[tuple[Effect, Dice, int], ...]], ...],
) -> list[tuple[int, Fraction]]:
    """The chance of each sum of damage, from the chance of each list of wounds."""
    spread: defaultdict[int, Fraction] = defaultdict(Fraction)
    for chance, listed in dealt:
        ways = Counter({0: 1})
        for effect, dice, stops in listed:
            earlier, ways = ways, Counter()
            for (so_far, before), (rolled, count) in product(earlier.items(), dice.totals()):
                ways[so_far + damage_through(effect.damage(rolled + dice.add), stops)] += (
                    before * count
                )
        each = chance / ways.total()
        for damage, count in ways.items():
            spread[damage] += each * count
    return sorted(spread.items())
