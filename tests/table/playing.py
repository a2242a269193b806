"""What the table's tests share."""

import os
import subprocess
import sys

from buckler.files.writing import toml_text

HIT = ["attack", "1 2 4", "4 5 6", "2 1"]
ODD_NAMES = ["Ælin", "Gómez", "ゴブリン", "<b>x</b>", "[red]", "=1+1"]


def tft(*fighters, rules="tft-block", **options):
    usual = {"st": 12, "dx": 12, "weapon": "broadsword"}
    tables = [usual | each for each in fighters]
    return toml_text({"rules": rules, "options": options, "fighters": tables})


def iconoclast(*fighters, **options):
    usual = {"pa": 35, "combat": 25, "trauma": 90, "weapon": {"name": "sword", "multiplier": 10}}
    tables = [usual | each for each in fighters]
    return toml_text({"rules": "iconoclast", "options": options, "fighters": tables})


def play(encounter, *doings):
    for doing in doings:
        if isinstance(doing, dict) and "do" in doing:
            encounter.overrule(doing)
        else:
            encounter.answer(doing)
    return encounter


def set_(fighter, **fields):
    return {"do": "set", "fighter": fighter, "fields": fields}


def remove(*fighters):
    return {"do": "remove", "fighters": fighters}


def pending(encounter):
    return encounter.document()["pending"]


def asked(encounter):
    return pending(encounter).get("fighter"), pending(encounter).get("purpose")


def options(encounter):
    return {each["id"]: each for each in pending(encounter)["options"]}


def fighter(encounter, name):
    return next(each for each in encounter.document()["fighters"] if each["name"] == name)


def step_of(encounter, faces):
    return next(line.step for line in encounter.log() if line.faces == faces)


def names(encounter):
    return [each["name"] for each in encounter.document()["fighters"]]


def add(name, **fields):
    return {"do": "add", "fighter": {"name": name, "st": 9, "dx": 9} | fields}


def hurt(*fighters, dice="99", **fields):
    return {"do": "damage", "fighters": fighters, "dice": dice, **fields}


def texts(encounter):
    return [line.text for line in encounter.log()]


def lasting(encounter):
    """The state document without what an undo or a copy changes."""
    changing = ("id", "revision", "can_redo")
    return {key: value for key, value in encounter.document().items() if key not in changing}


def buckler(*arguments, lines=(), env=None, **keywords):
    """Run the real command, in the test's BUCKLER_HOME."""
    return subprocess.run(
        [sys.executable, "-m", "buckler", *map(str, arguments)],
        input="".join(f"{line}\n" for line in lines),
        capture_output=True,
        encoding="utf-8",
        env=os.environ | (env or {}),
        timeout=120,
        **keywords,
    )
