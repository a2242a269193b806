"""What people see rules called: their name, and whatever the name does not imply."""

from collections.abc import Iterator, Sequence

from buckler.files.rules import load_rules
from buckler.files.shelf import built_in_rules
from buckler.files.writing import differences
from buckler.games import game_of
from buckler.games.schema import BaseRules, Document, Fight

_NAMED = 3


def rules_label(under: Fight | BaseRules, *, brief: bool = False) -> str:
    """`tft-block (criticals = triples)`, or if `brief`, `tft-block (edited)`.

    Gear that is only added changes no rule, so a brief label passes over it.
    """
    name = (under.rules if isinstance(under, Fight) else under).name
    said = "edited" * bool(_edits(under)[0]) if brief else edits_text(under)
    return f"{name} ({said})" if said else str(name)


def edits_text(under: Fight | BaseRules) -> str:
    """What is laid over the named rules, in a few words. Empty if nothing is."""
    changed, added = _edits(under)
    parts = [_some(changed), added and f"with {_some(added)}"]
    return "; ".join(part for part in parts if part)


def value_text(value: object) -> str:
    """A value as a file has it."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(value_text, value))}]"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def _edits(under: Fight | BaseRules) -> tuple[list[str], list[str]]:
    """The values that are changed, and the gear that is added."""
    rules, base = (under.rules, _base(under)) if isinstance(under, Fight) else (under, None)
    if rules.name in built_in_rules(game_of(rules)):
        base = load_rules(rules.name)
    if base is None:
        return [], []
    edits, added = differences(rules, base, cells=True), list[str]()
    for name, known in base:
        if isinstance(known, dict) and name in edits:
            added += [gear for gear in edits[name] if gear not in known]
            edits[name] = {gear: it for gear, it in edits[name].items() if gear in known}
    return [it.removeprefix("options.") for it in _stated(edits)], added


def _base(fight: Fight) -> BaseRules | None:
    return fight.origin.base if fight.origin else None


def _stated(table: Document) -> Iterator[str]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from (f"{key}.{inner}" for inner in _stated(value))
        else:
            yield f"{key} = {value_text(value)}"


def _some(words: Sequence[str]) -> str:
    if len(words) > _NAMED:
        return f"{', '.join(words[: _NAMED - 1])} and {len(words) - _NAMED + 1} more"
    return ", ".join(words)
