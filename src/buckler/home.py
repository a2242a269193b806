"""Where saved data lives."""

import os
from pathlib import Path


def home() -> Path:
    """`$BUCKLER_HOME` if it is set, else the user's data directory. It may not exist yet."""
    if chosen := os.environ.get("BUCKLER_HOME"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("buckler", appauthor=False)
