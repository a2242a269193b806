"""The tables that hold encounters: the present moment's parts, and every step's changes to them."""

import json
import secrets
import sqlite3
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from buckler.games.play import End
from buckler.games.schema import Document
from buckler.table.connection import Connection
from buckler.table.errors import NotFoundError, StaleError, StorageError
from buckler.table.moment import Moment, adapter, changes, plain
from buckler.table.steps import Step
from buckler.words import quoted

_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
_LAST = 2**62


class Head(NamedTuple):
    """Where an encounter stands: at `step`, with undo down to `floor` and redo up to `top`."""

    id: str = ""
    title: str = ""
    seed: int = 0
    revision: int = 0
    draws: int = 0
    floor: int = 0
    step: int = -1
    top: int = 0


class Summary(NamedTuple):
    """An encounter in a list. `updated` is an ISO 8601 time in UTC."""

    id: str
    title: str
    rules: str
    round: int
    steps: int
    over: bool
    winner: str | None
    updated: str


class Database(Connection):
    def head(self, id: str) -> Head:
        query = f"SELECT {', '.join(Head._fields)} FROM encounters WHERE id = ?"
        with self.reading() as db:
            row = db.execute(query, (id,)).fetchone() if id.isascii() else None
        if row is None:
            raise NotFoundError(f"no encounter has the id {quoted(id)}")
        return Head(*row)

    def summaries(self) -> list[Summary]:
        with self.reading() as db:
            rows = db.execute(
                "SELECT id, title, rules, round, step, over, winner, updated"
                " FROM encounters ORDER BY updated DESC"
            )
            return [Summary(*row)._replace(over=bool(row[5])) for row in rows]

    def parts(self, id: str) -> Document:
        with self.reading() as db:
            rows = db.execute("SELECT name, value FROM parts WHERE encounter = ?", (id,))
            return {name: _loads(value) for name, value in rows}

    def standing(self, head: Head, after: int, before: int | None, most: int) -> list[Step]:
        """The last `most` steps in the log between two numbers, without their changes."""
        last = head.step if before is None else min(head.step, before - 1)
        with self.reading() as db:
            rows = db.execute(
                "SELECT record FROM steps WHERE encounter = ? AND number > ? AND number <= ?"
                " AND struck IS NULL ORDER BY number DESC LIMIT ?",
                (head.id, *map(_bounded, (after, last, most))),
            ).fetchall()
        return [_step(record) for (record,) in reversed(rows)]

    def since(self, head: Head, first: int, last: int | None = None) -> list[Step]:
        """Whole steps, by default up to the present one."""
        with self.reading() as db:
            rows = db.execute(
                "SELECT record, struck, before, after FROM steps"
                " WHERE encounter = ? AND number BETWEEN ? AND ? ORDER BY number",
                (head.id, _bounded(first), head.step if last is None else last),
            ).fetchall()
        return [
            _step(record)._replace(struck=struck, before=_loads(before), after=_loads(after))
            for record, struck, before, after in rows
        ]

    def turn(self, head: Head, forward: bool) -> list[Step]:
        """The steps that one redo, or else one undo, takes."""
        leads = "SELECT number FROM steps WHERE encounter = ? AND lead AND number"
        with self.reading() as db:
            if forward:
                query = f"{leads} > ? ORDER BY number LIMIT 1"
                row = db.execute(query, (head.id, head.step + 1)).fetchone()
                return self.since(head, head.step + 1, row[0] - 1 if row else head.top)
            query = f"{leads} <= ? ORDER BY number DESC LIMIT 1"
            row = db.execute(query, (head.id, head.step)).fetchone()
            return self.since(head, row[0]) if row else []

    def rows(self, head: Head) -> list[tuple[str, int | None, str]]:
        """Each step's record, `struck` and `after`, as they are saved."""
        query = "SELECT record, struck, after FROM steps WHERE encounter = ? ORDER BY number"
        with self.reading() as db:
            return db.execute(query, (head.id,)).fetchall()

    def create(self, head: Head, steps: Sequence[Step], moment: Moment) -> str:
        """Save a new encounter that stands at `head.step`, and return its id."""
        floor = next((step.number - 1 for step in steps if step.lead), steps[-1].number)
        rows = [_row(step) for step in steps]
        with self.writing() as db:
            id = ""
            while not id or db.execute("SELECT 1 FROM encounters WHERE id = ?", (id,)).fetchone():
                id = "".join(secrets.choice(_ID_LETTERS) for _ in range(6))
            head = head._replace(id=id, revision=0, floor=floor, top=steps[-1].number)
            db.execute(
                f"INSERT INTO encounters ({', '.join(Head._fields)}, rules)"
                f" VALUES ({'?, ' * len(head)}?)",
                (*head, moment.fight.rules.name),
            )
            _move(db, head, changes(None, moment)[1], moment)
            _insert(db, id, rows)
        return id

    def append(self, head: Head, steps: Sequence[Step], moment: Moment) -> None:
        """Save new steps in place of any that could be redone, unless `head` is out of date."""
        patch = {name: value for step in steps for name, value in step.after.items()}
        rows, last = [_row(step) for step in steps], steps[-1].number
        with self.writing() as db:
            _move(db, head._replace(step=last, top=last), patch, moment)
            db.execute("DELETE FROM steps WHERE encounter = ? AND number > ?", (head.id, head.step))
            _insert(db, head.id, rows)
            _strike(db, head.id, steps, True)

    def travel(self, head: Head, steps: Sequence[Step], patch: Document, moment: Moment) -> None:
        """Undo or redo `steps`, unless `head` is out of date."""
        forward = steps[0].number > head.step
        with self.writing() as db:
            step = steps[-1].number if forward else steps[0].number - 1
            _move(db, head._replace(step=step), patch, moment)
            _strike(db, head.id, steps, forward)

    def rename(self, id: str, title: str) -> None:
        with self.writing() as db:
            query = "UPDATE encounters SET title = ?, revision = revision + 1 WHERE id = ?"
            db.execute(query, (title, id))

    def delete(self, id: str) -> None:
        with self.writing() as db:
            db.execute("DELETE FROM encounters WHERE id = ?", (id,))
            db.execute("DELETE FROM parts WHERE encounter = ?", (id,))
            db.execute("DELETE FROM steps WHERE encounter = ?", (id,))


def dumps(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _loads(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        raise StorageError("a saved encounter is damaged") from None


def _step(record: str) -> Step:
    try:
        step: Step = adapter(Step).validate_json(record)
    except ValueError:
        raise StorageError("a saved step is damaged") from None
    return step


def _bounded(number: int) -> int:
    return max(-1, min(number, _LAST))


def _row(step: Step) -> tuple[Any, ...]:
    record = plain(step._replace(struck=None, before={}, after={}))
    texts = map(dumps, (record, step.before, step.after))
    return step.number, step.kind, step.lead, step.struck, *texts


def _insert(db: sqlite3.Connection, id: str, rows: Iterable[tuple[Any, ...]]) -> None:
    query = "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
    db.executemany(query, ((id, *row) for row in rows))


def _move(db: sqlite3.Connection, head: Head, patch: Document, moment: Moment) -> None:
    """Put the encounter at a new head, if it is still at that head's revision."""
    asked = moment.asked()
    over, winner = (True, asked.winner) if isinstance(asked, End) else (False, None)
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    summary = (moment.state.round, over, winner, now)
    moved = db.execute(
        "UPDATE encounters SET revision = revision + 1, draws = ?, step = ?, top = ?,"
        " round = ?, over = ?, winner = ?, updated = ? WHERE id = ? AND revision = ?",
        (head.draws, head.step, head.top, *summary, head.id, head.revision),
    )
    if not moved.rowcount:
        raise StaleError
    gone = [(head.id, name) for name, value in patch.items() if value is None]
    db.executemany("DELETE FROM parts WHERE encounter = ? AND name = ?", gone)
    kept = [(head.id, name, dumps(value)) for name, value in patch.items() if value is not None]
    db.executemany("INSERT OR REPLACE INTO parts VALUES (?, ?, ?)", kept)


def _strike(db: sqlite3.Connection, id: str, steps: Sequence[Step], on: bool) -> None:
    """Take the steps that a correction replaces out of the log, or put them back."""
    for step in steps:
        if step.corrects is not None:
            new, old = (step.number, None) if on else (None, step.number)
            db.execute(
                "UPDATE steps SET struck = ? WHERE encounter = ? AND number >= ? AND number < ?"
                " AND struck IS ? AND kind != 'correction'",
                (new, id, step.corrects, step.number, old),
            )
