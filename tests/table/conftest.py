import io
import sys

import pytest
from table.playing import play

from buckler import load_fight, parse_fight
from buckler.cli.app import run
from buckler.table import Store
from buckler.table.saving.connection import Connection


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


@pytest.fixture
def command(store, monkeypatch, capsys):
    """Run a command in this process, and return its exit status and all that it printed."""

    def command(*arguments, lines=(), keyboard=False):
        typed = io.StringIO("".join(f"{line}\n" for line in lines))
        typed.isatty = lambda: keyboard
        monkeypatch.setattr(sys, "stdin", typed)
        with pytest.raises(SystemExit) as stop:
            run([str(each) for each in arguments])
        return stop.value.code, "".join(capsys.readouterr())

    return command
