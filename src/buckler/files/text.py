"""From a file's bytes to its text, whatever editor saved it."""

import codecs
import os
import re
from pathlib import Path

from buckler import limits
from buckler.errors import FileError, Problem
from buckler.games.schema import read_line
from buckler.words import printable, quoted

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# Accented letters and typographic signs in UTF-8, which Western text never spells by accident.
_UTF8_LETTER = re.compile(rb"[\xc2\xc3][\x80-\xbf]|[\xe2-\xef][\x80-\xbf]{2}")
_NOT_TEXT = {
    b"PK\x03\x04": "an Office or zip file",
    b"\xd0\xcf\x11\xe0": "an Office file",
    b"{\\rtf": "rich text",
    b"%PDF": "a PDF",
}


def refusal(file: str, cause: str, line: int | None = None, field: str = "") -> FileError:
    return FileError([Problem(printable(file), field, cause, line)])


def read_text(path: Path, most_bytes: int = limits.FILE_BYTES) -> str:
    """A file's text. Whatever stops it being read is a FileError."""
    return decode(read_bytes(path, most_bytes), str(path), most_bytes)


def read_bytes(path: Path, most_bytes: int = limits.FILE_BYTES) -> bytes:
    """A file's bytes, or enough of them for `decode` to refuse."""
    try:
        with path.open("rb") as stream:
            return stream.read(most_bytes + 1)
    except FileNotFoundError:
        raise refusal(str(path), f"no such file{hidden_ending(path)}") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        cause = "is a folder, not a file" if os.path.isdir(path) else f"cannot be read: {reason}"
        raise refusal(str(path), cause) from None


def hidden_ending(path: Path) -> str:
    """A hint, or nothing, for a file whose name has an ending that Windows and macOS may hide."""
    for ending in (".toml", ".txt", ".toml.txt"):
        if os.path.isfile(f"{path}{ending}"):
            return f"; did you mean {quoted(path.name + ending)}?"
    return ""


def stem_of(file: str) -> str:
    """A file's name without its endings, fit to be a title."""
    stem = printable(re.sub(r"(?i)(?<=.)(\.toml)?\.[a-z]{1,4}$", "", Path(file).name))
    return read_line(read_line(stem[: limits.NAME_LENGTH])[: limits.NAME_LENGTH])


def decode(data: bytes | str, file: str, most_bytes: int = limits.FILE_BYTES) -> str:
    """Text with plain line ends, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    if len(data) > most_bytes:
        raise refusal(file, f"is larger than the limit of {most_bytes:,} bytes")
    text = data if isinstance(data, str) else _decode(data, file)
    if "\0" in text:
        raise refusal(file, "is not a text file", text.count("\n", 0, text.index("\0")) + 1)
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes, file: str) -> str:
    for start, kind in _NOT_TEXT.items():
        if data.startswith(start):
            raise refusal(file, f"is {kind}; save it as plain text, or a roster as CSV")
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and data[:400].count(0) > len(data[:400]) // 4:
        encoding = "utf-16-le" if data[1:400:2].count(0) > data[:400:2].count(0) else "utf-16-be"
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
    if encoding is None and _is_western(data):
        return data.decode("cp1252")
    raise refusal(file, "has characters in an unknown or mixed encoding; save it as UTF-8", line)


def _is_western(data: bytes) -> bool:
    """Whether bytes that are not UTF-8 are Windows-1252 throughout."""
    try:
        data.decode("cp1252")
    except UnicodeDecodeError:
        return False
    return not _UTF8_LETTER.search(data)
