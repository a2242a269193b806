"""Where a result goes: the terminal, JSON, a forum post, a chart, a page or a spreadsheet."""

import os
import sys
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from buckler.cli.shared import print_json
from buckler.errors import IllegalError
from buckler.words import printable

if TYPE_CHECKING:
    from buckler.reports.document import Report
    from buckler.shown import Shown


class PostFormat(StrEnum):
    markdown = "markdown"
    bbcode = "bbcode"
    text = "text"


FormatOption = Annotated[
    PostFormat | None,
    typer.Option(
        "--format", case_sensitive=False, help="Print for a forum, with what it takes to repeat it."
    ),
]
ChartOption = Annotated[
    Path | None, typer.Option("--chart", metavar="FILE", help="Save a chart, as .svg or .png.")
]
ReportOption = Annotated[
    Path | None,
    typer.Option("--report", metavar="FILE.html", help="Save a page that works offline."),
]
CsvOption = Annotated[
    Path | None, typer.Option("--csv", metavar="FILE.csv", help="Save the rows for a spreadsheet.")
]


class Output:
    """The output flags of one command. Making it checks them, before any long work."""

    def __init__(
        self,
        json: bool,
        format: PostFormat | None,
        chart: Path | None,
        report: Path | None,
        csv: Path | None,
        inputs: Iterable[str | None] = (),
    ) -> None:
        if json and format:
            raise IllegalError("--json and --format both say what to print; give one of them")
        self._json, self._format = json, format
        self._chart = chart and writable("--chart", chart, (".svg", ".png"))
        self._report = report and writable("--report", report, (".html", ".htm"))
        self._csv = csv and writable("--csv", csv, (".csv",), inputs)

    def show(self, result: "Shown") -> None:
        from buckler.reports.results import report_of

        for_people = not self._json or self._chart or self._report
        report = report_of(result) if for_people else None
        # Files go first, since a pipe may close; but a full disk must not cost the result.
        try:
            saved = self._save(result, report)
        finally:
            self._print(result, report)
        for path in saved:
            announce(path)

    def _print(self, result: "Shown", report: "Report | None") -> None:
        if self._json or report is None:
            print_json(result.to_json())
        elif self._format:
            from buckler.reports.results import render

            print(render(report, self._format.value), end="", flush=True)
        else:
            from buckler.reports.terminal import show

            show(report)

    def _save(self, result: "Shown", report: "Report | None") -> list[Path]:
        if self._csv:
            from buckler.reports.spreadsheet import csv_text

            save(self._csv, csv_text(result.rows()).encode("utf-8-sig"))
        if self._report and report:
            from buckler.reports.html import page

            save(self._report, page(report).encode())
        if self._chart and report and report.chart:
            from buckler.reports.charts import png, svg

            is_png = self._chart.suffix.lower() == ".png"
            save(self._chart, png(report.chart) if is_png else svg(report.chart).encode())
        return [path for path in (self._csv, self._report, self._chart) if path]


def writable(
    flag: str, path: Path, suffixes: tuple[str, ...] = (), inputs: Iterable[str | None] = ()
) -> Path:
    """`path`, if a file can be saved there. Trying it leaves nothing changed."""
    path = Path(os.path.expanduser(path))
    named = f"{flag} {printable(str(path))}"
    if suffixes and path.suffix.lower() not in suffixes:
        raise IllegalError(f"{named}: the name must end in {' or '.join(suffixes)}")
    there = os.path.exists(path)
    if there and any(it and os.path.exists(it) and os.path.samefile(it, path) for it in inputs):
        raise IllegalError(f"{named}: that is the file being read; choose another name")
    try:
        new = not os.path.lexists(path)
        path.open("ab").close()
        if new:
            path.unlink()
    except (OSError, ValueError) as error:
        raise IllegalError(f"{named}: {_cause(path, error)}") from None
    return path


def save(path: Path, content: bytes, *, overwrite: bool = True) -> None:
    try:
        with path.open("wb" if overwrite else "xb") as file:
            file.write(content)
    except (OSError, ValueError) as error:
        raise IllegalError(f"{printable(str(path))}: {_cause(path, error)}") from None


def announce(path: Path) -> None:
    print(f"Saved {printable(str(path))}", file=sys.stderr)


def _cause(path: Path, error: Exception) -> str:
    if os.path.isdir(path):
        return "is a folder, not a file"
    if isinstance(error, FileExistsError):
        return "already exists, and is left as it is; choose another name"
    if isinstance(error, FileNotFoundError) and not os.path.isdir(path.parent):
        return f"there is no folder {printable(str(path.parent))}"
    # On Windows this is what a file that is open in Excel gives.
    hint = "; is it open in another program?" * isinstance(error, PermissionError)
    return f"cannot be written: {getattr(error, 'strerror', None) or error}{hint}"
