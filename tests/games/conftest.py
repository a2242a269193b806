import pytest
from toy import CUDGELS

import buckler
from buckler.dice import Throw
from buckler.engine.play import Decision, End, Lot, Roll, Word
from buckler.files.writing import toml_text
from buckler.games import GAMES, game_of


class Bout:
    """A fight on its game's state machine, told in names and faces."""

    def __init__(self, fight):
        self.game, self.names = game_of(fight.rules), [each.name for each in fight.fighters]
        self.state, self.log = self.game.start(fight)

    def do(self, *answers, **word):
        """Give answers: options, a name for a lot, totals or faces. A word goes with the first."""
        for answer in answers:
            if isinstance(self.pending, Lot):
                answer = self.names.index(answer)
            elif isinstance(answer, int):
                answer = Throw(answer)
            elif isinstance(answer, tuple):
                answer = Throw(sum(answer), answer)
            self.state, events = self.game.machine.apply(self.state, answer, Word(**word))
            self.log, word = self.log + events, {}
        return self

    def wait_until(self, round, beat=None):
        while (self.state.round, getattr(self.state, "beat", None)) != (round, beat):
            assert self.state.round <= round
            self.do("wait")
        return self

    @property
    def pending(self):
        return self.game.machine.pending(self.state)

    @property
    def asks(self):
        """The prompt in short: `Ann action`, `Bob defense 11`, `Ann damage 2d6`, `won by Ann`."""
        match self.pending:
            case Decision(fighter, purpose):
                return f"{self.names[fighter]} {purpose}"
            case Roll(fighter, purpose, dice, _, goal):
                return f"{self.names[fighter]} {purpose} {dice if goal is None else goal}"
            case Lot(fighters):
                return f"lot {' '.join(self.names[who] for who in fighters)}"
            case End(winner):
                return f"won by {winner}" if winner else "draw"

    @property
    def options(self):
        return [option for option in self.pending.options if option not in ("wait", "other")]

    @property
    def habit(self):
        return self.game.tactics.habit(self.state, self.pending)

    def body(self, name):
        return self.state.bodies[self.names.index(name)]

    def health(self, name):
        return self.body(name).health


def _bout(rules, sheets, fighters, fields):
    """`fighters` are changes to the stock `sheets`, or more fighters like the last of them."""
    last = list(sheets.values())[-1]
    tables = [
        sheets.get(name, last) | fighters.get(name, {}) | {"name": name}
        for name in sheets | fighters
    ]
    return Bout(buckler.parse_fight(toml_text({"rules": rules, "fighters": tables} | fields)))


@pytest.fixture
def tft():
    """Ann (DX 11) acts before Bob (DX 10). Both have ST 20 and a broadsword."""
    sheets = {
        "Ann": {"st": 20, "dx": 11, "weapon": "broadsword"},
        "Bob": {"st": 20, "dx": 10, "weapon": "broadsword"},
    }

    def tft(rules="tft-block", fields=None, options=None, **fighters):
        return _bout(rules, sheets, fighters, (fields or {}) | {"options": options or {}})

    return tft


@pytest.fixture
def iconoclast():
    """Cade (Target 60) acts in beats 2 and 4, and Terek (Target 30) in beat 4."""
    sheets = {
        "Cade": {"pa": 35, "combat": 25, "trauma": 90, "weapon": {"multiplier": 10}},
        "Terek": {"pa": 15, "combat": 15, "trauma": 90, "weapon": {"multiplier": 4}},
    }
    return lambda options=None, **fighters: _bout(
        "iconoclast", sheets, fighters, {"options": options or {}}
    )


@pytest.fixture
def example():
    return lambda name: Bout(buckler.load_fight(name))


@pytest.fixture
def cudgels(monkeypatch):
    """A duel of the toy game, which is one of the games while the test lasts."""
    monkeypatch.setitem(GAMES, CUDGELS.name, CUDGELS)
    sheets = {"Ann": {"grit": 3, "skill": 4}, "Bob": {"grit": 4, "skill": 3}}

    def cudgels(options=None, **fighters):
        return _bout("cudgels", sheets, fighters, {"options": options or {}}).state.fight

    return cudgels
