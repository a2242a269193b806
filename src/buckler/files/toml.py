"""A file's fields, and where and why it is not TOML."""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from buckler.errors import FileError, Problem
from buckler.files.scan import scan
from buckler.games.schema import LEVELS, Document, FieldPath
from buckler.words import fold, printable, quoted

T = TypeVar("T")

_POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
_BACKSLASH = "a backslash in double quotes is an escape; write paths with /"
_TWICE = "this key is given twice"
_ONE_LINE = "a table in { } must be on one line, with commas only between its fields"
# By how tomllib's reason begins.
_HINTS = {
    "Invalid value": 'the value cannot be read; text needs quotes, as in weapon = "club"',
    "Expected newline or end": (
        'there is more after the value; text and dice need quotes, as in damage = "2d+1"'
    ),
    "Cannot overwrite a value": _TWICE,
    "Duplicate inline table key": "a key in it is given twice",
    "Cannot declare ('fighters',)": "each fighter begins with [[fighters]], in double brackets",
    "Cannot declare": "this table is given twice",
    "Expected '=' after a key": "a line must be key = value, or a comment that begins with #",
    "Invalid statement": "a line must be key = value, or a comment that begins with #",
    "Unclosed inline table": _ONE_LINE,
    "Unclosed array": "a list lacks a comma or its closing ]",
    "Illegal character '\\n'": "a quote is not closed",
    "Found invalid character '\\n'": "a quote is not closed",
    "Unterminated string": "a quote is not closed",
    'Expected "\'"': "a quote is not closed",
    "Unescaped '\\' in a string": _BACKSLASH,
    "Invalid hex value": _BACKSLASH,
    "Exceeds the limit": "a number in this file is far too long",
}
# Each syntax error costs one more pass over the text.
_MOST_CHARACTERS_READ = 300_000
_MOST_SYNTAX_ERRORS = 40


class Source(NamedTuple):
    """A file's name and fields, with the line of each."""

    file: str
    document: Document
    lines: Mapping[FieldPath, int]

    def problem(self, path: FieldPath, cause: str, field: str | None = None) -> Problem:
        """A problem at a field, on its own line or else that of the nearest table around it."""
        keys = (*path[:2], cell) if (cell := _cell(path)) else path
        folded = tuple(fold(part) if isinstance(part, str) else part for part in keys)
        places = (folded[:length] for length in range(len(folded), 0, -1))
        line = next((self.lines[place] for place in places if place in self.lines), None)
        return Problem(
            printable(self.file), field_name(path) if field is None else field, cause, line, path
        )


def field_name(path: FieldPath) -> str:
    """A field as messages name it: `fighters[2].weapon`, counting from 1."""
    if cell := _cell(path):
        return f"matrix.{path[1]}, cell {cell}"
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part[:80]}" for part in path)
    return printable("".join(parts).removeprefix("."))


def _cell(path: FieldPath) -> str | None:
    in_row = len(path) == 3 and path[0] == "matrix" and path[2] in range(len(LEVELS))
    return LEVELS[int(path[2])] if in_row else None


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    """By line, with each file's problems together."""
    listed = list(problems)
    files = list(dict.fromkeys(problem.file for problem in listed))
    return sorted(listed, key=lambda problem: (files.index(problem.file), problem.line or 0))


def parse_toml(text: str, file: str) -> Source:
    return read_toml(text, file, lambda source: source)


def read_toml(text: str, file: str, read: Callable[[Source], T]) -> T:
    """What `read` makes of a file. Lines that are not TOML are reported with what it refuses."""
    strict, typed, lines = scan(text, file)
    document, problems = _load(strict, typed, file)
    if document is None:
        raise FileError(problems)
    try:
        result = read(Source(file, document, lines))
    except FileError as error:
        if not problems:
            raise
        problems += [each for each in error.problems if not _follows(each, problems)]
        raise FileError(in_order(problems)) from None
    if problems:
        raise FileError(problems)
    return result


def _load(text: str, typed: str, file: str) -> tuple[Document | None, list[Problem]]:
    """The document without its bad lines, if those can be taken out alone, and their faults."""
    rows, problems = text.split("\n"), list[Problem]()
    for _ in range(min(_MOST_SYNTAX_ERRORS, 1 + _MOST_CHARACTERS_READ // (len(text) + 1))):
        try:
            # Fractions stay text, or 1.000 would pass for 1.
            return tomllib.loads("\n".join(rows) + "\n", parse_float=str), problems
        except ValueError as error:
            position = _POSITION.search(str(error))
            reason = _POSITION.sub("", str(error))
            line = int(position[1]) if position and position[1] else None
        row = typed.split("\n", line)[line - 1].strip() if line else ""
        key = row.partition("=")[0].strip(" \"'") if "=" in row else ""
        problems.append(Problem(printable(file), printable(key[:80]), _cause(reason, row), line))
        if not line or not _stands_alone(row, reason):
            break
        rows[line - 1] = ""
    return None, problems


def _stands_alone(row: str, reason: str) -> bool:
    """Whether the lines around a bad one mean the same without it."""
    if row.startswith("[") or any(row.count(a) != row.count(b) for a, b in ("[]", "{}")):
        return False
    if reason.startswith("Unclosed array"):
        return "[" in row
    return "=" in row or reason.startswith(("Expected '='", "Invalid statement"))


def _cause(reason: str, row: str) -> str:
    cause = next((hint for start, hint in _HINTS.items() if reason.startswith(start)), None)
    if cause is None:
        cause = _ONE_LINE if "{" in row else f"this is not TOML: {printable(reason[:200])}"
    elif cause == _TWICE and fold(row).startswith("name="):
        cause += "; is a line [[fighters]] missing above it?"
    return f"{cause} (in {quoted(row)})" if row else cause


def _follows(problem: Problem, unread: list[Problem]) -> bool:
    """Whether a problem may come only of a line that could not be read."""
    keys = {fold(key) for each in unread for key in each.field.split(".")}
    # A line with no = may have been meant as any field.
    if problem.cause.startswith("is missing"):
        return "" in keys or fold(str(problem.path[-1])) in keys
    named = re.match(r'unknown \w+ "(.*?)"', problem.cause)
    return problem.path == ("fighters",) or (named is not None and fold(named[1]) in keys)
