"""The saved encounters."""

import os
import secrets
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Self

from buckler.errors import IllegalError
from buckler.games import game_of
from buckler.games.referee import referee_of
from buckler.games.schema import Fight, read_name
from buckler.home import home
from buckler.table import archive
from buckler.table.database import Database, Head, Summary
from buckler.table.encounter import Encounter
from buckler.table.moment import Moment, whole
from buckler.table.names import pick_fighters
from buckler.table.run import Run
from buckler.table.sequel import sequel


class Store:
    """Every saved encounter, in one SQLite file that threads and processes may share.

    The file is `encounters.sqlite3` in `folder`, by default buckler's data folder, and is made
    when first written. An unknown id raises NotFoundError; trouble with the disk, StorageError.
    """

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.path = (home() if folder is None else Path(folder)) / "encounters.sqlite3"
        self._database = Database(self.path)
        self._encounter = lru_cache(maxsize=32)(partial(Encounter, self._database))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the file. Nothing is lost without this."""
        self._database.close()

    def create(
        self,
        fight: Fight,
        *,
        seed: int | None = None,
        auto: Iterable[str] = (),
        title: str | None = None,
    ) -> Encounter:
        """Start a fight. `auto` names the sides or fighters who are left to their tactics."""
        game_of(fight.rules).schema.require_playable(fight.rules)
        bare = Fight(fight.rules, fight.fighters, fight.approach)
        moment = Moment(referee_of(fight.rules).first_state(bare))
        moment = moment._replace(auto=pick_fighters(moment.state, auto, sides_first=True))
        return self._start(moment, seed, _title(title) if title else fight.title or "Encounter")

    def again(
        self,
        id: str,
        fight: Fight | None = None,
        *,
        carry: bool = True,
        seed: int | None = None,
        title: str | None = None,
    ) -> Encounter:
        """Start a second fight for those who are up. The first encounter is not changed.

        They keep their wounds and wear if `carry`, else they are fresh. They meet the other
        fighters of `fight`, under its rules; or, with no `fight`, the beaten sides anew.
        """
        first = self.open(id)
        moment = sequel(whole(self._database.parts(first.id)), fight, carry)
        usual = (fight and fight.title) or f"{first.title.removesuffix(', again')}, again"
        return self._start(moment, seed, _title(title) if title else usual)

    def open(self, id: str) -> Encounter:
        """An encounter by its id. This is cheap, so call it for every request."""
        return self._encounter(self._database.head(id.strip().lower()).id)

    def list(self) -> Sequence[Summary]:
        """Every encounter, the last played first."""
        return self._database.summaries()

    def rename(self, id: str, title: str) -> None:
        self._database.rename(self.open(id).id, _title(title))

    def delete(self, id: str) -> None:
        self._database.delete(self.open(id).id)
        self._encounter.cache_clear()

    def export(self, id: str) -> str:
        """The whole encounter, with what can be undone and redone, as a JSON file's text."""
        with self._database.reading():
            head = self._database.head(self.open(id).id)
            rows = self._database.rows(head)
        return archive.write(head, rows)

    def import_(self, content: str | bytes, file: str = "encounter") -> Encounter:
        """Save an exported encounter under a new id. A faulty file raises FileError."""
        head, steps, moment = archive.read(content, file)
        return self.open(self._database.create(head, steps, moment))

    def _start(self, moment: Moment, seed: int | None, title: str) -> Encounter:
        if seed is None:
            seed = secrets.randbits(32)
        elif not 0 <= seed < 2**63:
            raise IllegalError("the seed must be from 0 to 2^63 - 1")
        head = Head(title=title, seed=seed)
        run = Run(head, moment)
        run.start()
        head = head._replace(draws=run.draws, step=run.steps[-1].number)
        return self.open(self._database.create(head, run.steps, run.moment))


def _title(title: str) -> str:
    try:
        return read_name(title)
    except ValueError as error:
        raise IllegalError(f"the title {error}") from None
