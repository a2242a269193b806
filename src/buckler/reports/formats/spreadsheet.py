"""Rows as a CSV file that Excel opens as it is meant."""

import csv
import io
from collections.abc import Sequence

from buckler.shown import Row
from buckler.words import plain_signs


def csv_text(rows: Sequence[Row]) -> str:
    """The rows under a header. Save it as `utf-8-sig`: Excel knows UTF-8 only by its mark."""
    columns = list(dict.fromkeys(key for row in rows for key in row))
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(key)) for key in columns] for row in rows)
    return out.getvalue()


def _cell(value: object) -> object:
    """Text that a spreadsheet would take for a formula gets the apostrophe that marks text."""
    formula = isinstance(value, str) and plain_signs(value).startswith(("=", "+", "-", "@"))
    return f"'{value}" if formula else value
