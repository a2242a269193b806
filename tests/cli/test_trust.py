"""No command loses a file, or passes over a flag, without a word."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from buckler import limits
from buckler.reports.document import Code
from buckler.reports.repeat import command_line, to_repeat

WORDS = ["8..16", "a,b", "*.dx=-3..0", "Bob's rules.toml", "$5", "Bob's $5!", "“Al” ‘x’", "a\\b c"]


@pytest.mark.parametrize(
    ("line", "name"), [("odds duel --csv", "notes.csv"), ("export card -o", "notes.md")]
)
def test_a_file_that_is_replaced_is_named_and_kept(buckler, write, line, name):
    said = buckler(line, write(name, "an evening's work")).err
    kept = re.fullmatch(f"Saved {name}, replacing .* kept as (.*)\n", said)[1]
    assert Path(kept).read_text() == "an evening's work" != Path(name).read_text(encoding="utf-8")
    assert buckler(line, name).err == f"Saved {name}\n"


def test_the_oldest_kept_file_makes_way(buckler, write, monkeypatch):
    monkeypatch.setattr(limits, "REPLACED", 2)
    for text in "abc":
        buckler("odds --attack 9 --csv", write("out.csv", text))
    assert sorted(path.read_text() for path in Path("home/replaced").iterdir()) == ["b", "c"]


@pytest.mark.parametrize(
    "line",
    [
        "export card --rules mine.txt -o mine.txt",
        "export card duel.toml -o mine.txt",
        "export anydice --rules top.toml -o mine.txt",
    ],
)
def test_rules_are_never_overwritten_whatever_they_are_called(buckler, write, duel, line):
    write("mine.txt", 'extends = "tft-block"')
    write("top.toml", 'extends = "mine.txt"')
    duel(top='rules = "mine.txt"')
    assert "choose another name" in buckler.refuses(line)
    assert Path("mine.txt").read_text() == 'extends = "tft-block"'


def test_a_failed_save_costs_neither_the_earlier_file_nor_the_others(buckler, write, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    ran = buckler.run("odds --attack 12 --report new.html --csv", write("old.csv", "kept"))
    assert (ran.status, Path("old.csv").read_text()) == (2, "kept")
    assert "Saved new.html\nError: old.csv: cannot be saved: No space left" in ran.err


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("analyze duel --rules tft --rules=tft-block", 'only the last, "tft-block", is used'),
        ("odds --attack 9 --defense 9 --defence 8", "--defense takes one value"),
        ("export card -o a.md -o b.md", 'only the last, "b.md", is used'),
        ("analyze duel --fights 100 --seed 1", "exact, so --fights, --seed had no effect"),
        ("compare duel --precision 1", "exact, so --precision had no effect"),
        ("analyze duel --method sample --fights 9 --precision 1", "--precision had no effect"),
        ("sweep duel --vary out_at=0,1 --option out_at=1", "--option out_at had no effect"),
        ("sweep duel --vary rules=tft --rules tuned-block", "--rules had no effect"),
    ],
)
def test_a_flag_without_effect_is_named(buckler, line, warning):
    assert warning in buckler(line).err


def test_flags_with_effect_get_no_warning(buckler):
    line = "compare duel --rules tft --rules tft-block --method sample --fights 9 --seed 1"
    assert "Warning" not in buckler(line).err


def test_a_list_of_flags_has_a_limit(buckler):
    assert buckler.refuses("analyze duel", *["--option=a=1"] * 501) == (
        "Error: --option is given 501 times; the limit is 500\n"
    )


def test_a_card_names_the_options_laid_over_house_rules(buckler):
    card = buckler("export card --rules tuned-block --option out_at=1 --format text").out
    assert "tuned-block (out_at = 1)" in card


def test_a_command_is_given_twice_only_where_shells_differ():
    def spellings(word):
        return [block.text for block in to_repeat([], ["play", word]) if isinstance(block, Code)]

    assert spellings("Bob's") == ['buckler play "Bob\'s"']
    assert spellings("Bob's $5") == ["buckler play 'Bob'\\''s $5'", "buckler play 'Bob''s $5'"]
    assert shlex.split(command_line(WORDS, powershell=False))[1:] == WORDS


@pytest.mark.skipif(not (shutil.which("pwsh") and os.name == "posix"), reason="needs PowerShell")
def test_powershell_reads_a_command_as_it_is_meant(write, tmp_path):
    line = command_line(WORDS, powershell=True).replace("buckler", r"/usr/bin/printf '%s\n'", 1)
    command = ["pwsh", "-NoProfile", "-File", tmp_path / write("line.ps1", line)]
    assert subprocess.check_output(command, encoding="utf-8").splitlines() == WORDS
