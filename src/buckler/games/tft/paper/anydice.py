"""One TFT exchange as an AnyDice program, with its tables written out from the rules in force."""

from collections.abc import Iterable

from buckler.engine.odds import Question
from buckler.games.tft.exchange import OUTCOMES, Grading, Level, Procedure, procedure, stock_dice
from buckler.games.tft.paper.card import critical_totals, fixed_totals, sure_totals
from buckler.games.tft.schema import Kind, Rules


def program(rules: Rules, question: Question) -> str:
    exchange = procedure(rules)
    blocks = question.defense is not None and rules.defense != "stock"
    kind: Kind = "ranged" if question.ranged else "sword"
    dice, stock = exchange.grading.dice, stock_dice(question.defend)
    attack, guard = f"[level of {dice} at ATTACK]", f"[level of {dice} at DEFENSE]"
    stock_roll = f"[stock roll {stock} at ATTACK]"
    column = exchange.column(None)
    if blocks and rules.defense == "simple-block":
        functions = [_level(exchange.grading), _stock(question.defend), _simple(exchange)]
        outcome = f"[block at {guard} or {stock_roll}]"
    elif blocks or column is not None:
        functions = [_level(exchange.grading), _matrix(exchange, kind)]
        outcome = f"[matrix {attack} against {guard if blocks or column is None else column.short}]"
    else:
        functions, outcome = [_stock(question.defend)], stock_roll
    numbers = f"ATTACK: {question.attack}" + f"\nDEFENSE: {question.defense}" * blocks
    codes = "  ".join(f"{name.upper()}: {code}" for code, name in enumerate(OUTCOMES, 1))
    key = ", ".join(f"{code} {name}" for code, name in enumerate(OUTCOMES, 1))
    return "\n\n".join([numbers, codes, *functions, f'output {outcome} named "{key}"'])


def _sequence(items: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, items)) + "}"


def _function(name: str, *lines: str) -> str:
    return "\n".join([f"function: {name} {{", *(f"  {line}" for line in lines), "}"])


def _level(grading: Grading) -> str:
    critical = f"[{_sequence(critical_totals(grading))} contains TOTAL]"
    if grading.alike:
        # The faces come sorted, so if any match, the middle one is among them.
        critical = f"[count {{2@ROLL}} in ROLL] >= {grading.alike}"
    sure = [
        f"if [{_sequence(totals)} contains TOTAL] {{ GOOD: {good} }}"
        for good, totals in zip((1, 0), sure_totals(grading), strict=True)
        if totals
    ]
    codes = "  ".join(f"{level.short}: {level + 1}" for level in Level)
    return f"{codes}\n" + _function(
        "level of ROLL:s at DX:n",
        "TOTAL: ROLL + 0",
        "GOOD: TOTAL <= DX",
        *sure,
        f"CRITICAL: {critical}",
        "if GOOD & CRITICAL { result: CS }",
        "if GOOD { result: S }",
        "if CRITICAL { result: CF }",
        "result: F",
    )


def _stock(defended: bool) -> str:
    fixed = [
        f"if [{_sequence(totals)} contains TOTAL] {{ result: {outcome.upper()} }}"
        for outcome, totals in fixed_totals(stock_dice(defended)).items()
    ]
    return _function(
        "stock roll TOTAL:n at DX:n", *fixed, "if TOTAL <= DX { result: HIT }", "result: MISS"
    )


def _simple(exchange: Procedure) -> str:
    stopping = _sequence(level.short for level in Level if exchange.stops_attack(level))
    return _function(
        "block at GUARD:n or OUTCOME:n",
        f"if [{stopping} contains GUARD] {{ result: BLOCK }}",
        "result: OUTCOME",
    )


def _matrix(exchange: Procedure, kind: Kind) -> str:
    rows = (
        f"if ROW = {row.short} {{ result: COLUMN@"
        f"{_sequence(exchange.cell(row, column, kind).upper() for column in Level)} }}"
        for row in Level
    )
    return _function("matrix ROW:n against COLUMN:n", *rows)
