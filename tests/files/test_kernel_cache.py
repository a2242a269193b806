"""Whatever befalls the kernels' files on disk costs a compilation, and nothing else."""

import errno
import os
import shutil

import pytest

from buckler import jit


def doubled(number):
    return number * 2


def run(number=21):
    """As a new process would: the result, and whether the kernel had to be compiled."""
    kernel = jit.kernel(doubled)
    return kernel(number), not kernel.stats.cache_hits


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKLER_CACHE", str(tmp_path))
    monkeypatch.setattr(jit, "_source_hash", lambda module: "source")
    return tmp_path


def flipped(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-50], lambda data: b"x" * len(data), flipped]
)
def test_a_damaged_file_is_written_anew(folder, ending, damage):
    assert [run(), run()] == [(42, True), (42, False)]
    (file,) = folder.rglob(f"*.{ending}")
    file.write_bytes(damage(file.read_bytes()))
    assert [run(), run()] == [(42, True), (42, False)]


def fill_disk(monkeypatch, name, ending=""):
    usual = getattr(os, name)

    def refuse(*paths, **keywords):
        if any(str(path).endswith(ending) for path in paths):
            raise OSError(errno.ENOSPC, "No space left on device")
        return usual(*paths, **keywords)

    monkeypatch.setattr(os, name, refuse)


@pytest.mark.parametrize("call", ["replace", "makedirs"])
def test_a_full_disk(folder, monkeypatch, call):
    fill_disk(monkeypatch, call)
    assert [run(), run()] == [(42, True), (42, True)]


def test_a_folder_that_becomes_a_file(folder):
    kernel = jit.kernel(doubled)
    shutil.rmtree(folder / "kernels")
    (folder / "kernels").touch()
    assert kernel(21) == 42


def test_an_index_that_points_at_the_code_for_other_types(folder, monkeypatch):
    run(21)
    next(folder.rglob("*.nbi")).unlink()
    fill_disk(monkeypatch, "replace", ".nbc")
    assert [run(1.25), run(1.25)] == [(2.5, True), (2.5, True)]
