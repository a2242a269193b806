"""Fighters and rules that are kept in the data directory, to be used again by name.

A saved fighter is a fight file with one fighter, and with whatever gear of his is not built in.
"""

import os
import secrets
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from buckler.engine.schema import BaseFighter, BaseRules, Document, Origin
from buckler.errors import FileError, IllegalError
from buckler.files import catalog, writing
from buckler.files.checks.fields import FORMAT, MISSING, lookup
from buckler.files.fight import read_fight
from buckler.files.formats.text import read_text, refusal
from buckler.files.formats.toml import parse_toml
from buckler.files.gear import own_gear
from buckler.files.rules import dump, named_rules
from buckler.games import game_of
from buckler.home import home
from buckler.words import find, quoted

# Windows refuses to replace or delete a file while anyone has it open, a virus scanner too.
_IN_USE = (5, 32)
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)

_FIGHTERS = "fighters"

_saving = threading.Lock()


class TakenError(IllegalError):
    """Saving would replace what is saved under the name `taken`, which may be spelled otherwise."""

    def __init__(self, message: str, taken: str) -> None:
        super().__init__(message)
        self.taken = taken


class SavedFighter(NamedTuple):
    """A fighter's table in a fight file, and the gear tables that he brings with him."""

    id: str
    game: str
    fighter: Document
    gear: Document


def save_fighter(rules: BaseRules, fighter: BaseFighter, *, replace: bool = True) -> SavedFighter:
    """Keep a fighter. One of the same game and name is replaced, or is a TakenError."""
    base, gear = writing.nearest_built_in(rules), own_gear(rules, fighter)
    changed = writing.differences(rules, base)
    # Options can decide what he may carry, so they are kept to check him against.
    options = {"options": changed["options"]} if "options" in changed else {}
    head = {"format": FORMAT, "rules": base.name}
    document = head | options | gear | {"fighters": [writing.fighter_table(rules, fighter)]}
    digest = sha256(fighter.name.casefold().encode()).hexdigest()[:12]
    path = home() / _FIGHTERS / f"{rules.game}-{digest}.toml"
    with _saving:
        if not replace and os.path.lexists(path):
            taken = fighter.name
            with suppress(FileError):
                taken = _read_saved(path).fighter["name"]
            raise TakenError(f"a fighter named {quoted(taken)} is saved already", taken)
        write_whole(path, writing.toml_text(document))
        return _read_saved(path)


def saved_fighters() -> tuple[list[SavedFighter], list[str]]:
    """The saved fighters by name, and what is wrong with any file that cannot be read."""
    fighters, faults = [], []
    for path in _fighter_files().values():
        try:
            fighters.append(_read_saved(path))
        except FileError as error:
            faults.append(str(error))
    return sorted(fighters, key=lambda saved: saved.fighter["name"].casefold()), faults


def forget_fighter(id: str) -> bool:
    """Delete a saved fighter. False if there is none with this id."""
    return _delete(_fighter_files().get(id))


def save_rules(name: str, rules: BaseRules, *, replace: bool = True) -> str:
    """Keep rules in a file that needs no other. Returns their name as it is kept.

    Saved rules of that name, in any spelling, are replaced, or are a TakenError.
    """
    name = catalog.rules_name(name)
    with _saving:
        taken = find(name, catalog.saved_rules())
        path = catalog.saved_rules_folder() / f"{taken or name}.toml"
        if not replace and os.path.lexists(path):
            raise TakenError(f"rules named {quoted(path.stem)} are saved already", path.stem)
        write_whole(path, writing.rules_text(rules))
    return path.stem


def forget_rules(name: str) -> bool:
    """Delete saved rules. False if there are none of this name."""
    return _delete(catalog.saved_rules().get(name))


def write_whole(path: Path, content: str | bytes, *, private: bool = True) -> None:
    """Write a file. A crash leaves the old one or the new one.

    A `private` one is in the data directory: only its owner can read it, and its folder is made.
    """
    draft = path.with_name(f"{secrets.token_hex(8)}.tmp")
    opener = partial(os.open, mode=0o600 if private else 0o666)
    try:
        if private:
            path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "xb", opener=opener) as stream:
                stream.write(content.encode() if isinstance(content, str) else content)
                stream.flush()
                os.fsync(stream.fileno())
            if not private:
                with suppress(OSError):
                    shutil.copymode(path, draft)
            _patiently(lambda: os.replace(draft, path))
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        raise refusal(str(path), f"cannot be saved: {error.strerror or error}") from None


def _patiently(change: Callable[[], None]) -> None:
    for pause in (*_PAUSES, None):
        try:
            return change()
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
            if pause is None:
                raise OSError("another program has it open, or it is read-only") from None
            time.sleep(pause)


def _fighter_files() -> dict[str, Path]:
    return {path.stem: path for path in (home() / _FIGHTERS).glob("*.toml")}


def _delete(path: Path | None) -> bool:
    if path is not None:
        try:
            _patiently(lambda: path.unlink(missing_ok=True))
        except OSError as error:
            raise refusal(str(path), f"cannot be deleted: {error.strerror or error}") from None
    return path is not None


def _read_saved(path: Path) -> SavedFighter:
    source = parse_toml(read_text(path), str(path))
    tables = lookup(source.document, "fighters")
    if not (isinstance(tables, list) and len(tables) == 1 and isinstance(tables[0], dict)):
        raise FileError([source.problem(("fighters",), "must hold one fighter")])
    if (named := lookup(source.document, "rules")) is None:
        raise FileError([source.problem(("rules",), MISSING)])
    base = named_rules(named, None, source.problem(("rules",), ""))
    fight = read_fight(Origin(*source, None, base, earlier=base))
    rules, whole = fight.rules, dump(fight.rules)
    gear = {
        table: {name: piece for name, piece in whole[table].items() if find(name, stated)}
        for table in game_of(rules).form.GEAR.values()
        if (stated := lookup(source.document, table)) is not None
    }
    fighter = writing.fighter_table(rules, fight.fighters[0])
    return SavedFighter(path.stem, rules.game, fighter, gear)
