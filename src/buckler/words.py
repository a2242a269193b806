"""Matching what people type against the words that we know, and quoting it back safely."""

import re
import unicodedata
from collections.abc import Iterable

_MINUS = str.maketrans(dict.fromkeys("−–—‐‑‒﹣－", "-"))
_SPELLINGS = (("armour", "armor"), ("defence", "defense"), ("axe", "ax"), ("sabre", "saber"))
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain_signs(text: str) -> str:
    """`text` with typographic minus signs, full-width digits and odd spaces made plain."""
    return unicodedata.normalize("NFKC", text.translate(_MINUS)).strip()


def fold(word: str) -> str:
    """A key under which spellings of one word meet: `Half Plate`, `half-plate`."""
    folded = re.sub(r"[\s_\-\u200b\ufeff]+", "", plain_signs(word).casefold())
    for other, ours in _SPELLINGS:
        folded = folded.replace(other, ours)
    return folded


def find(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` spells, if any."""
    known = list(known)
    if word in known:
        return word
    folded = fold(word)
    return next((name for name in known if fold(name) == folded), None)


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    """The message for a word that we do not know, with the nearest that we do."""
    from difflib import get_close_matches

    names = {fold(name): name for name in known}
    message = f"unknown {what} {quoted(word)}"
    if near := get_close_matches(fold(word[:80]), names, n=1):
        return f"{message}; did you mean {quoted(names[near[0]])}?"
    listed = list(names.values())
    return f"{message}; choose from {', '.join(listed[:30])}" if listed else message


def printable(text: str) -> str:
    """`text` with whatever could steer a terminal written as an escape."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def quoted(value: object) -> str:
    """A user's value, short and harmless, for a message."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict | list | tuple):
        return "a table" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and abs(value) > 10**20:
        return "a huge number"
    text = printable(str(value)[:81])
    text = text if len(text) <= 80 else text[:77] + "..."
    return f'"{text}"' if isinstance(value, str) else text
