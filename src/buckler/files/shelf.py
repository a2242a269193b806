"""The files that can be named without a path: built-in and saved rules, and the examples."""

from pathlib import Path

from buckler.games import GAMES, Game
from buckler.home import home

EXAMPLES = Path(__file__).parent.parent / "examples"


def built_in_rules(game: Game | None = None) -> dict[str, Path]:
    return _files(*(each.rules_folder for each in GAMES.values() if game in (None, each)))


def example_rules() -> dict[str, Path]:
    return _files(EXAMPLES / "rules")


def saved_rules_folder() -> Path:
    return home() / "rules"


def saved_rules() -> dict[str, Path]:
    return _files(saved_rules_folder())


def example_fights() -> dict[str, Path]:
    return _files(EXAMPLES)


def _files(*folders: Path) -> dict[str, Path]:
    by_folder = (sorted(folder.glob("*.toml"), key=lambda path: path.stem) for folder in folders)
    return {path.stem: path for paths in by_folder for path in paths}
