"""Reports for forums and mailing lists: Markdown, BBCode and plain text."""

import re

from buckler.reports.document import Block, Code, Heading, Items, Report, Table, Text
from buckler.reports.formats.terminal import plain_text
from buckler.words import printable

# An underscore inside a word, as in parry_dx, is never emphasis.
_MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]<>|&~#$]|(?<![^\W_])_|_(?![^\W_])|^[-+=]")
_MARKDOWN_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
# BBCode has no escape that all forums know, but none sees a tag with a zero-width space in it.
_BBCODE_TAGS = re.compile(
    r"\[(?=[/*]|(?:b|i|u|s|br|hr|url|img|code|list|size|font|color|quote|email|table|center"
    r"|spoiler|media|video|youtube|attach|user)\b)",
    re.IGNORECASE,
)
_BBCODE_FENCE = re.compile(r"\[(?=/?code\b)", re.IGNORECASE)


def text(report: Report) -> str:
    return plain_text([Heading(report.title), *report.exported()]) + "\n"


def markdown(report: Report) -> str:
    parts = [f"## {_escaped(report.title)}", *map(_markdown, report.exported())]
    return "\n\n".join(parts) + "\n"


def bbcode(report: Report) -> str:
    """Tables go in [code], since many forums have no [table]."""
    return "\n\n".join(map(_bbcode, [Heading(report.title), *report.exported()])) + "\n"


def _escaped(words: str) -> str:
    return _MARKDOWN_NUMBER.sub(r"\1\\\2", _MARKDOWN_SIGNS.sub(r"\\\g<0>", printable(words)))


def _markdown(block: Block) -> str:
    match block:
        case Heading(words):
            return f"### {_escaped(words)}"
        case Items(lines):
            return "\n".join(f"- {_escaped(line)}" for line in lines)
        case Code(code, language):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
            return f"{fence}{language}\n{code.rstrip()}\n{fence}"
        case Table(head, rows, labels):
            head = head or [""] * len(rows[0])
            rule = ["---" if place < labels else "--:" for place in range(len(head))]
            lines = [" | ".join(map(_escaped, row)) for row in (head, *rows)]
            return "\n".join(f"| {line} |" for line in (lines[0], " | ".join(rule), *lines[1:]))
    assert isinstance(block, Text)
    return _escaped(block.text)


def _untagged(words: str) -> str:
    return _BBCODE_TAGS.sub("[\u200b", printable(words))


def _bbcode(block: Block) -> str:
    match block:
        case Heading(words):
            return f"[b]{_untagged(words)}[/b]"
        case Text(words):
            return _untagged(words)
        case Items(lines):
            return "\n".join(["[list]", *(f"[*]{_untagged(line)}" for line in lines), "[/list]"])
    return "[code]\n" + _BBCODE_FENCE.sub("[\u200b", plain_text([block])) + "\n[/code]"
