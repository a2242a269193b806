"""The manual's examples run, and its links lead somewhere.

On each page, in order and in an empty folder: a block that names a file is saved, each `python`
block is run, and so is each `buckler` line of a `sh` block. `console` blocks are for what is slow
or waits for a person.
"""

import re
import shlex
from pathlib import Path

import pytest

from buckler.cli.app import run

ROOT = Path(__file__).parent.parent
PAGES = {path.name: path for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
BLOCK = re.compile(r"([^\n]*)\n+```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def blocks(page):
    return BLOCK.findall(PAGES[page].read_text(encoding="utf-8"))


def commands(text):
    lines = text.replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("buckler ")]


def has_examples(page):
    return any(
        kind == "python" or (kind == "sh" and commands(text)) for _, kind, text in blocks(page)
    )


@pytest.mark.parametrize("page", [page for page in PAGES if has_examples(page)])
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for before, kind, text in blocks(page):
        named = re.match(r"# (\S+\.toml)\n", text) or re.search(r"`(\S+\.csv)`:$", before)
        if named and kind in ("toml", "csv"):
            Path(named[1]).write_text(text, encoding="utf-8")
        elif kind == "python":
            exec(compile(text, page, "exec"), names)
        for arguments in commands(text) if kind == "sh" else ():
            arguments, target = (
                (arguments[:-2], arguments[-1]) if ">" in arguments else (arguments, None)
            )
            with pytest.raises(SystemExit) as stop:
                run(arguments)
            printed = capsys.readouterr()
            assert not stop.value.code, f"buckler {shlex.join(arguments)}\n{printed.err}"
            if target:
                Path(target).write_text(printed.out, encoding="utf-8")


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub(r"\1", PAGES[page].read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = PAGES[page].parent / path if path else PAGES[page]
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings
            ]


def test_readme_has_the_same_commands_for_powershell_5():
    posix = [text for _, kind, text in blocks("README.md") if "-m venv" in text and kind == "sh"]
    (windows,) = [text for _, kind, text in blocks("README.md") if kind == "powershell"]
    assert windows == "".join(posix).replace("python3", "py").replace("/bin/", "\\Scripts\\")
    assert "&&" not in windows


def test_readme_lists_every_page():
    readme = PAGES["README.md"].read_text(encoding="utf-8")
    assert [name for name in PAGES if f"(docs/{name})" not in readme] == ["README.md"]
