import pytest

import buckler
from buckler.errors import FileError

_DUEL = """{top}

[[fighters]]
name = "Ann"
st = 12
dx = 11
weapon = "broadsword"

[[fighters]]
name = "Bob"
st = 11
dx = 13
{more}
"""


@pytest.fixture
def duel():
    """The text of a duel. With one line of `top`, `more` begins on line 13, in Bob's table."""
    return lambda more="", top='rules = "tft-block"': _DUEL.format(top=top, more=more)


@pytest.fixture
def faults():
    """Each problem for which a file is refused, as its line, field and cause."""

    def faults(text, parse=buckler.parse_fight, **keywords):
        with pytest.raises(FileError) as caught:
            parse(text, **keywords)
        return [(each.line, each.field, each.cause) for each in caught.value.problems]

    return faults


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Saves a file in an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def save(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return name

    return save
