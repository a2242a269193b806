"""What people see rules called: their name, and whatever the name does not imply."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from buckler.engine.schema import BaseRules, Document, Fight, Origin
from buckler.files.catalog import built_in_rules
from buckler.files.rules import load_rules
from buckler.files.writing import differences
from buckler.games import game_of
from buckler.words import find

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


def relabelled(rules: BaseRules, base: BaseRules | None) -> BaseRules:
    """`rules` by a name that says how they differ from `base`, for where there is no fight."""
    if rules.name in built_in_rules(game_of(rules)):
        return rules
    return rules.model_copy(update={"name": rules_label(over(Fight(rules, ()), base))})


def over(fight: Fight, base: BaseRules | None) -> Fight:
    """A fight that no file gave, knowing what its rules were laid over."""
    return fight if fight.origin else replace(fight, origin=Origin("", {}, {}, None, base))


def idle_options(rules: BaseRules, stated: Iterable[str]) -> tuple[str, ...]:
    """A warning for each of the stated options that does nothing under these rules."""
    names = [name for name, _ in rules.options if find(name, stated)]
    idle = game_of(rules).schema.idle(rules, names)
    return tuple(f"{name} has no effect under {rules.name}" for name in idle)


def value_text(value: object) -> str:
    """A value as a file has it."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(value_text, value))}]"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def _edits(under: Fight | BaseRules) -> tuple[list[str], list[str]]:
    """The values that are changed, and the gear that is added."""
    rules, origin = (under.rules, under.origin) if isinstance(under, Fight) else (under, None)
    base = origin.base if origin else None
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
