"""The reactions to one Iconoclast blow as an AnyDice program."""

from buckler.engine.chances import Question
from buckler.games.iconoclast.schema import Rules

_REACTIONS = """\
function: dodge on ROLL:n {
  if DAMAGE < ROLL & ROLL <= TARGET { result: 0 }
  result: DAMAGE
}

function: deflect on ROLL:n {
  if DAMAGE < ROLL & ROLL <= TARGET { result: DAMAGE - [lowest of ROLL - DAMAGE and DAMAGE] }
  result: DAMAGE
}

output DAMAGE named "damage taken: absorb"
output [dodge on d100] named "damage taken: dodge"
output [deflect on d100] named "damage taken: deflect\""""


def program(rules: Rules, question: Question) -> str:
    return f"DAMAGE: {question.damage}\nTARGET: {question.defense}\n\n{_REACTIONS}"
