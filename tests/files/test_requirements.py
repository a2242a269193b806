"""Versions of our dependencies that are known to fail, or are untried, cannot be installed."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))
INTEL_MAC = {"sys_platform": "darwin", "platform_machine": "x86_64"}
APPLE_MAC = {"sys_platform": "darwin", "platform_machine": "arm64"}


@pytest.mark.parametrize(
    ("name", "version", "machine", "allowed"),
    [
        ("numba", "0.63.0", INTEL_MAC, False),
        ("numba", "0.62.1", INTEL_MAC, True),
        ("numba", "0.63.0", APPLE_MAC, True),
        ("numba", "1.0", APPLE_MAC, False),
        ("typer", "0.17.4", APPLE_MAC, False),
        ("tomli", "2.3.0", APPLE_MAC, False),
    ],
)
def test_a_version(name, version, machine, allowed):
    ours = (it for it in map(Requirement, PROJECT["project"]["dependencies"]) if it.name == name)
    in_force = (it for it in ours if not it.marker or it.marker.evaluate(machine))
    assert all(version in it.specifier for it in in_force) == allowed
