"""A file that was copied out of a post, a chat or a mail, with what came along around it."""

import re

_OPENING = re.compile(
    r"[ \t]*+(?:(?:`{3,9}|~{3,9})(?: ?\w++[ \t]*+$)?|\[code(?:=[\w\"]++)?\])", re.IGNORECASE
)
_CLOSING = re.compile(r"(?:`{3,9}|~{3,9}|\[/code\])$", re.IGNORECASE)
_QUOTE_MARKS = re.compile(r"^(?:> ?)++", re.MULTILINE)
_UNQUOTED = re.compile(r"^[^>\n]", re.MULTILINE)
# A field, a table's header, or a row with a number in it.
_CONTENT = re.compile(
    r"""\s*+(?:[\w."'-]++(?: \w++)? *+=|\[++[\w. "'-]++\]++\s*+$|.*?[,;\t|] *+[0-9]++ *+[,;\t|])"""
)


def unwrapped(text: str) -> str:
    """The text, line for line, without marks of quotation, code fences and the talk around them."""
    if not _UNQUOTED.search(text):
        text = _QUOTE_MARKS.sub("", text)
    if not re.search(r"(?i)```|~~~|\[/?code", text):
        return text
    lines, outside, fenced = text.split("\n"), list[int](), False
    for number, line in enumerate(lines):
        if not fenced and (opening := _OPENING.match(line)):
            fenced, line = True, line[opening.end() :]
        if not fenced and line.strip().lower() != "[/code]":
            outside.append(number)
        elif closing := _CLOSING.search(line := line.rstrip(), max(len(line) - 9, 0)):
            fenced, line = False, line[: closing.start()]
        elif _OPENING.fullmatch(line):
            line = ""
        lines[number] = line
    # Whatever may be part of the file is read, and so is refused rather than lost.
    if len(outside) < len(lines) and not any(_CONTENT.match(lines[at]) for at in outside):
        for number in outside:
            lines[number] = ""
    return "\n".join(lines)
