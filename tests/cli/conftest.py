import json
from typing import NamedTuple

import pytest

from buckler.cli.app import run

FIGHTER = '[[fighters]]\nname = "{}"\nst = 12\ndx = 12\nweapon = "broadsword"\n'


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def words(self):
        """Standard output, whatever its line breaks and padding."""
        return " ".join(self.out.split())


class Buckler:
    """The command, run in this process in an empty folder."""

    def __init__(self, capsys):
        self._capsys = capsys

    def run(self, line, *more):
        with pytest.raises(SystemExit) as stop:
            run([*line.split(), *map(str, more)])
        return Ran(stop.value.code or 0, *self._capsys.readouterr())

    def __call__(self, line, *more):
        ran = self.run(line, *more)
        assert ran.status == 0, ran.err
        return ran

    def json(self, line, *more):
        return json.loads(self(line, *more, "--json").out)

    def refuses(self, line, *more):
        ran = self.run(line, *more)
        assert (ran.status, ran.out) == (2, "")
        assert ran.err.count("Error:") == 1
        return ran.err


@pytest.fixture
def buckler(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BUCKLER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COLUMNS", "80")
    return Buckler(capsys)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return name

    return write


@pytest.fixture
def duel(write):
    """Writes a duel of two swordsmen, with more lines for the top and for the second of them."""

    def duel(first="Ann", second="Bob", top='rules = "tft-block"', more=""):
        return write("duel.toml", f"{top}\n{FIGHTER.format(first)}{FIGHTER.format(second)}{more}\n")

    return duel
