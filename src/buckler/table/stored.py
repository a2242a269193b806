"""What the table stores of its own: steps, overrules, and its parts of a moment.

`buckler.engine.stored` says how to change these. Format 2 only adds to 1, so one reader takes
both, and a database may hold both. It adds the parts `id N`, `label`, `origin` and `party`; a
modifier's `id`; the word `check_dice`; the overrule `heal`; and overrules' `typed`, `gear` and
`end-modifier`'s `id` and `fighters`.
"""

import json
from typing import Any

from buckler.engine.stored import (
    EVENT,
    FLAG,
    PLACES,
    ROLLS,
    SCALAR,
    TABLE,
    TEXT,
    WHOLE,
    WORD,
    Field,
    Record,
    Shape,
    listed,
    optional,
    words,
)
from buckler.table import overrules as do
from buckler.table.moment import Member, Moment
from buckler.table.steps import Prompt, Step

FORMAT = 2
"""The version of the database's tables, and of an exported encounter."""

_MEMBER = Record(Member, side=Field("side", TEXT), name=Field("name", TEXT))
MOMENT = Record(
    Moment,
    ("state", "ids"),
    auto=Field("auto", PLACES, []),
    hidden=Field("hidden", PLACES, []),
    open=Field("open", PLACES, []),
    cell=Field("cell", optional(EVENT), None),
    label=Field("label", TEXT, ""),
    origin=Field("origin", TEXT, ""),
    party=Field("party", listed(_MEMBER), []),
)

# What the referee stated, in the words of a fight file.
_STATED = Shape(TABLE.read, lambda table: json.loads(json.dumps(table, default=str)))
_FIGHTER, _FIGHTERS = Field("fighter", TEXT), Field("fighters", listed(TEXT))
_TYPED = Field("typed", FLAG, False)


def _overrule(kind: type, **fields: Field) -> Record:
    return Record(kind, ("do",), **fields)


_OVERRULES = {
    "set": _overrule(do.SetFields, fighter=_FIGHTER, fields=Field("fields", _STATED), typed=_TYPED),
    "damage": _overrule(
        do.DealDamage,
        fighters=_FIGHTERS,
        dice=Field("dice", TEXT),
        faces=Field("faces", TEXT),
        armor=Field("armor", FLAG),
        typed=_TYPED,
    ),
    "heal": _overrule(
        do.Heal,
        fighters=_FIGHTERS,
        amount=Field("amount", optional(WHOLE)),
        dice=Field("dice", TEXT),
        faces=Field("faces", TEXT),
        typed=_TYPED,
    ),
    "modifier": _overrule(
        do.AddModifier,
        name=Field("name", TEXT),
        amount=Field("amount", WHOLE),
        rolls=Field("rolls", ROLLS),
        fighters=_FIGHTERS,
        rounds=Field("rounds", optional(WHOLE)),
    ),
    "end-modifier": _overrule(
        do.EndModifier,
        name=Field("name", optional(TEXT), None),
        id=Field("id", optional(TEXT), None),
        fighters=Field("fighters", listed(TEXT), []),
        typed=_TYPED,
    ),
    "turn": _overrule(do.GiveTurn, fighter=_FIGHTER),
    "add": _overrule(
        do.AddFighter,
        fighter=Field("fighter", _STATED),
        hidden=Field("hidden", FLAG),
        gear=Field("gear", optional(_STATED), None),
    ),
    "remove": _overrule(do.RemoveFighters, fighters=_FIGHTERS),
    "note": _overrule(do.Note, text=Field("text", TEXT)),
    "sight": _overrule(
        do.SetSight, fighters=_FIGHTERS, sight=Field("sight", words("hidden", "seen", "open"))
    ),
    "auto": _overrule(do.SetAuto, fighters=_FIGHTERS, on=Field("on", FLAG)),
}
_DO = words(*_OVERRULES)


def _read_answer(stored: Any) -> Any:
    if not isinstance(stored, dict):
        return SCALAR.read(stored)
    fields = dict(stored)
    return _OVERRULES[_DO.read(fields.pop("do", None))].read(fields)


def _write_answer(answer: Any) -> Any:
    if isinstance(answer, str | int):
        return answer
    name = next(name for name, record in _OVERRULES.items() if isinstance(answer, record.kind))
    return {"do": name, **_OVERRULES[name].write(answer)}


_PROMPT = Record(
    Prompt,
    round=Field("round", WHOLE),
    fighters=Field("fighters", PLACES),
    purpose=Field("purpose", TEXT),
    beat=Field("beat", optional(WHOLE), None),
    target=Field("target", optional(WHOLE), None),
    dice=Field("dice", optional(TEXT), None),
)
STEP = Record(
    Step,
    number=Field("number", WHOLE),
    kind=Field("kind", words("start", "answer", "lot", "overrule", "correction", "remark")),
    round=Field("round", WHOLE),
    lead=Field("lead", FLAG, False),
    prompt=Field("prompt", optional(_PROMPT), None),
    answer=Field("answer", optional(Shape(_read_answer, _write_answer)), None),
    word=Field("word", WORD, {}),
    events=Field("events", listed(EVENT), []),
    hidden=Field("hidden", PLACES, []),
    corrects=Field("corrects", optional(WHOLE), None),
    struck=Field("struck", optional(WHOLE), None),
    before=Field("before", TABLE, {}),
    after=Field("after", TABLE, {}),
)
