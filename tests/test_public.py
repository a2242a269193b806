"""What programs may rely on. `samples/public.txt` may gain lines and arguments, and lose none."""

import dataclasses
import inspect
import re
from pathlib import Path

import pytest
import typer

import buckler
import buckler.table
from buckler import limits
from buckler.cli.app import build_app

ROOT = Path(__file__).parent.parent


def _arguments(function):
    parameters = inspect.signature(function).parameters.values()
    return [it.name + "=" * (it.default is not it.empty) for it in parameters if it.name != "self"]


def _flags(name, command):
    yield name, [flag for it in command.params for flag in it.opts if flag.startswith("--")]
    for inner, subcommand in getattr(command, "commands", {}).items():
        yield from _flags(f"{name} {inner}", subcommand)


def _routes():
    from buckler.web.app import create_app

    return create_app().openapi()["paths"]


def surface():
    """Each public function, class, method, command and route, with its arguments or members."""
    for name in buckler.__all__:
        value = getattr(buckler, name)
        if not inspect.isclass(value):
            yield name, _arguments(value)
            continue
        ours = [vars(it) for it in value.__mro__ if it.__module__.startswith("buckler")]
        members = {key: it for found in ours for key, it in found.items() if key[0] != "_"}
        fields = (
            [it.name for it in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
        )
        yield name, sorted({*members, *fields})
        yield from (
            (f"{name}.{key}", _arguments(it))
            for key, it in members.items()
            if inspect.isfunction(it)
        )
    yield "buckler.table", buckler.table.__all__
    yield from _flags("buckler", typer.main.get_command(build_app()))
    yield from ((path, sorted(methods)) for path, methods in _routes().items())


def test_the_surface_is_the_pinned_one():
    lines = (ROOT / "tests" / "samples" / "public.txt").read_text(encoding="utf-8").splitlines()
    assert [f"{name}: {' '.join(parts)}".strip() for name, parts in surface()] == lines


@pytest.mark.parametrize("name", buckler.__all__)
def test_each_name_is_documented(name):
    assert getattr(buckler, name).__doc__
    assert f"`{name}`" in (ROOT / "docs" / "python.md").read_text(encoding="utf-8")


def test_type_checkers_see_the_same_names():
    source = Path(buckler.__file__).read_text(encoding="utf-8")
    assert sorted(re.findall(r"import (\w+) as \1\n", source)) == buckler.__all__


def test_the_manual_states_every_limit():
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    stated = {
        name: float(value.replace(",", ""))
        for value, name in re.findall(r"\| ([\d,.]+) \| `(\w+)`", page)
    }
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}
