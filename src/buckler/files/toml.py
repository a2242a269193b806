"""TOML as people type it, and the line on which each field stands."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from buckler import limits
from buckler.errors import FileError, Problem
from buckler.files.text import refusal
from buckler.games.schema import Document, FieldPath
from buckler.words import fold, plain_signs, printable, quoted

_TOKEN = re.compile(
    r"""
      (?P<comment>\#[^\n]*)
    | (?P<string>\"\"\"(?:[^"\\]|\\.|"(?!""))*+\"\"\"|'''(?:[^']|'(?!''))*+'''
        | "(?:[^"\\\n]|\\.)*+" | '[^'\n]*+')
    | (?P<curly>[“”„«"][^“”„«»"\n]*+[“”»"] | [‘’‚][^‘\n]{0,200}?[’‘](?=[ \t]*+(?:[,\]}\#=\n]|\Z)))
    | (?P<space>[^\S\n]++|[\u200b\ufeff]++)
    | (?P<mark>[\[\]{}=,.\n])
    | (?P<word>[^\s\[\]{}=,.\#"'“”„«‘’‚\u200b\ufeff]++|.)
    """,
    re.VERBOSE | re.DOTALL,
)
_POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")
_HINTS = {
    "Invalid value": 'the value cannot be read; text needs quotes, as in weapon = "club"',
    "Expected newline or end of document after a statement": (
        'there is more after the value; text and dice need quotes, as in damage = "2d+1"'
    ),
    "Cannot overwrite a value": "this key is given twice",
    "Expected '=' after a key in a key/value pair": "a line must be key = value",
    "Illegal character '\\n'": "a quote is not closed",
    "Unescaped '\\' in a string": "a backslash in double quotes is an escape; write paths with /",
    "Invalid hex value": "a backslash in double quotes is an escape; write paths with /",
}
_MOST_SYNTAX_ERRORS = 10


class Source(NamedTuple):
    """A file's name and fields, with the line of each."""

    file: str
    document: Document
    lines: Mapping[FieldPath, int]

    def problem(self, path: FieldPath, cause: str, field: str | None = None) -> Problem:
        """A problem at a field, on its own line or else that of the nearest table around it."""
        folded = _folded(path)
        places = (folded[:length] for length in range(len(folded), 0, -1))
        line = next((self.lines[place] for place in places if place in self.lines), None)
        return Problem(
            printable(self.file), field_name(path) if field is None else field, cause, line, path
        )


def field_name(path: FieldPath) -> str:
    """A field as messages name it: `fighters[2].weapon`, counting from 1."""
    if len(path) == 3 and path[0] == "matrix" and path[2] in range(4):
        return f"matrix.{path[1]}, cell {('CS', 'S', 'F', 'CF')[int(path[2])]}"
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part[:80]}" for part in path)
    return printable("".join(parts).removeprefix("."))


def parse_toml(text: str, file: str) -> Source:
    tokens = list(_plain_tokens(text))
    lines = _locate(tokens, file)
    rows = "".join(token for _, token in tokens).split("\n")
    problems: list[Problem] = []
    # Each bad line is blanked in turn, so that one run reports them all.
    while len(problems) < (_MOST_SYNTAX_ERRORS if len(text) < 100_000 else 1):
        try:
            document = tomllib.loads("\n".join(rows))
        except ValueError as error:
            position = _POSITION.search(str(error))
            line = int(position[1]) if position and position[1] else len(rows)
            reason, row = _POSITION.sub("", str(error))[:200], rows[line - 1].strip()
            cause = _HINTS.get(reason, f"this is not TOML: {printable(reason)}")
            key = printable(row.partition("=")[0].strip()[:80]) if "=" in row else ""
            problems.append(Problem(printable(file), key, f"{cause} (in {quoted(row)})", line))
            if not key or row.count("[") != row.count("]"):
                break
            rows[line - 1] = ""
        else:
            if not problems:
                return Source(file, document, lines)
            break
    raise FileError(problems)


def _plain_tokens(text: str) -> Iterator[tuple[str, str]]:
    """Tokens as kind and text, with typographic signs outside of strings made plain."""
    for match in _TOKEN.finditer(text):
        kind, token = match.lastgroup or "", match[0]
        if kind == "curly":
            inner = token[1:-1].replace("\\", "\\\\").replace('"', '\\"')
            kind, token = "string", f'"{inner}"'
        elif kind == "space":
            token = " "
        elif kind == "word":
            token = plain_signs(token)
            token = token.lower() if token.lower() in ("true", "false") else token
        yield kind, token


def _folded(path: FieldPath) -> FieldPath:
    return tuple(fold(part) if isinstance(part, str) else part for part in path)


def _locate(tokens: list[tuple[str, str]], file: str) -> dict[FieldPath, int]:
    """The line of each key and table, by its folded path. Refuses nesting past the limit."""
    lines: dict[FieldPath, int] = {}
    arrays: Counter[FieldPath] = Counter()
    brackets: list[tuple[str, FieldPath]] = []
    table: FieldPath = ()
    value: FieldPath | None = None
    keys: list[str] = []
    line, header = 1, 0
    for kind, token in tokens:
        if kind in ("word", "string") and value is None:
            keys.append(fold(token.strip("\"'")))
        elif kind != "mark":
            pass
        elif token == "=":
            value, keys = (*(brackets[-1][1] if brackets else table), *keys), []
            lines[value] = line
        elif token == "[" and value is None:
            header += 1
        elif token == "]" and header:
            table = ()
            for key in keys:
                table = (*table, arrays[table] - 1, key) if table in arrays else (*table, key)
            if header > 1:
                lines.setdefault(table, line)
                arrays[table] += 1
                table = (*table, arrays[table] - 1)
            lines[table], keys, header = line, [], 0
        elif token in "[{" and value is not None:
            lines.setdefault(value, line)
            brackets.append((token, value))
            value = (*value, 0) if token == "[" else None
        elif token in "]}" and brackets:
            value = brackets.pop()[1]
        elif token == "," and brackets:
            bracket, path = brackets[-1]
            place = value[-1] if value else None
            value = (*path, place + 1) if bracket == "[" and isinstance(place, int) else None
        elif token == "\n" and not brackets:
            value, keys, header = None, [], 0
        if (
            len(keys) + len(value or table) + header > limits.NESTING
            or len(brackets) > limits.NESTING
        ):
            raise refusal(file, f"is nested deeper than the limit of {limits.NESTING}", line)
        line += token.count("\n")
    return lines
