import pytest
from table.playing import play

from buckler import load_fight, parse_fight
from buckler.table import Store
from buckler.table.connection import Connection


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKLER_HOME", str(tmp_path))
    connect = Connection._connect

    def unsynced(self):
        # Waiting for the disk would be most of these tests' time. Subprocesses still do.
        db = connect(self)
        db.execute("PRAGMA synchronous = OFF")
        return db

    monkeypatch.setattr(Connection, "_connect", unsynced)
    with Store() as store:
        yield store


@pytest.fixture
def start(store):
    """Start an example or a fight file's text, and give it some answers or overrules."""

    def start(fight, *answers, seed=1, auto=(), **loading):
        read = parse_fight if "\n" in fight else load_fight
        return play(store.create(read(fight, **loading), seed=seed, auto=auto), *answers)

    return start
