"""What the table shows of a TFT fight."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from buckler.dice import rough_percent
from buckler.engine import targeting
from buckler.engine.board import Card, Choice, Fighters, attack_choice, other_choice
from buckler.engine.chances import Pairing, chance_of
from buckler.engine.play import ATTACK, NO_WORD, Check, Decision, Roll, total, working
from buckler.engine.schema import Document
from buckler.games.tft import attack, machine
from buckler.games.tft.actions import ACTIONS
from buckler.games.tft.body import weapon_name
from buckler.games.tft.combatant import Threat, stage_in
from buckler.games.tft.effects import EFFECTS
from buckler.games.tft.exchange import Level, procedure, reading_ways
from buckler.games.tft.odds import attack_odds
from buckler.games.tft.schema import NONE
from buckler.games.tft.state import Attack, State, attack_goal, check_goal, defense_goal

_COST = "uses the action"
_PLACES = {"held": "", "ground": " (on the ground)", "stowed": " (stowed)", "gone": " (gone)"}


def card(state: State, fighter: int) -> Card:
    it = state.combatant(fighter)
    sheet, body = it.sheet, it.body
    marks = {
        "stunned": body.stunned,
        "prone": body.prone,
        "defending": body.defending,
        "charging": it.charging,
        "weapon dropped": "ground" in (body.main, body.backup),
        "unloaded": body.reload > 0,
    }
    gear = [
        (sheet.weapon, _PLACES[body.main]),
        (sheet.backup, _PLACES[body.backup]),
        (sheet.shield, " shield"),
        (sheet.armor, ""),
    ]
    standing = it._replace(body=body._replace(prone=False))
    return Card(
        sheet.st,
        weapon_name(sheet, body),
        [name for name, holds in marks.items() if holds and state.up(fighter)],
        [name + rest for name, rest in gear if name != NONE],
        {"DX": total(it.attack_dx()), "stops": total(standing.stops(Threat()))},
    )


def order(state: State) -> list[int]:
    asked = machine.pending(state)
    if not isinstance(asked, Decision | Roll):
        return []
    now = state.attack.attacker if state.attack else asked.fighter
    ranks = machine.waiting(state)
    return [now, *sorted((who for who in ranks if who != now), key=lambda who: -ranks[who])]


def question(state: State, asked: Decision | Roll) -> str:
    name, under_way = state.name(asked.fighter), state.attack
    if isinstance(asked, Decision):
        if under_way:
            return f"{name} is attacked. Defend?"
        return f"What does {name} do?{_approach(state)}"
    rolls = f"{name} rolls {asked.dice}"
    if under_way is None:
        assert state.check
        return f"{rolls} against {working(check_goal(state, state.check))}."
    if asked.purpose == "damage":
        multiplier = attack.wounds(state, under_way)[len(under_way.wounds)].effect.times
        return f"{rolls} for damage{f', times {multiplier}' * (multiplier > 1)}."
    if asked.purpose == "attack":
        return f"{rolls} to attack, against {working(attack_goal(state, under_way))}."
    return f"{rolls} to block, against {working(defense_goal(state, under_way))}."


def choices(state: State, decision: Decision, known: Fighters) -> list[Choice]:
    if state.attack:
        return [_guard(state, state.attack, option, known) for option in decision.options]
    return [_action(state, decision.fighter, option, known) for option in decision.options]


def drawing(
    state: State, cell: Mapping[str, Any] | None, visible: Fighters, known: Fighters
) -> Document:
    rules, under_way = procedure(state.fight.rules), state.attack
    if rules.defense != "matrix":
        return {}
    rolled = under_way and under_way.stage == "defense" and under_way.attacker in visible
    if rolled and under_way and under_way.level is not None:
        cell = {"attack": Level(under_way.level).short}
    return {
        "matrix": {
            "levels": [level.short for level in Level],
            "rows": [list(row) for row in rules.matrix],
            "cell": {key: cell.get(key) for key in ("attack", "defense", "outcome")}
            if cell
            else None,
        }
    }


def _approach(state: State) -> str:
    if not stage_in(state.fight, state.round).approach:
        return ""
    meet = state.fight.approach + 1
    return f" The sides are still closing in: until round {meet}, only missile weapons can attack."


def _action(state: State, fighter: int, option: str, known: Fighters) -> Choice:
    if option == "other":
        grading = procedure(state.fight.rules).grading
        dx = total(check_goal(state, Check(fighter, NO_WORD)))
        ways = sum(reading_ways(grading, dx)[level] for level in Level if level.succeeds)
        return other_choice(_COST, f"DX {dx}", Fraction(ways, grading.dice.ways), "check_dice")
    if not option.startswith(ATTACK):
        return Choice(option, ACTIONS[option].label, _COST)
    planned = Attack(fighter, targeting.target_of(state, option))
    if planned.defender not in known:
        return attack_choice(option, _COST, f"at DX {total(attack_goal(state, planned))}", None)
    odds = attack_odds(state, planned)
    may_defend = bool(attack.choices(state, planned))
    return attack_choice(option, _COST, _summary(odds) + ", if not Defended" * may_defend, odds)


def _guard(state: State, under_way: Attack, option: str, known: Fighters) -> Choice:
    defends = option == "defend"
    choice = Choice(
        option, *(("Defend", _COST) if defends else ("Take the attack", "keeps the action"))
    )
    if under_way.attacker not in known:
        return choice
    odds = attack_odds(attack.choose(state, under_way, option, []), under_way)
    return choice._replace(summary=_summary(odds), odds=odds.brief_json())


def _summary(odds: Pairing) -> str:
    hit = chance_of(odds.outcomes, (name for name, effect in EFFECTS.items() if effect.times))
    fumbles = [
        f", {it} {rough_percent(odds.outcomes[it])}"
        for it in ("drop", "break")
        if it in odds.outcomes
    ]
    return f"hit {rough_percent(hit)}{''.join(fumbles)}, mean damage {odds.mean_damage:.2f}"
