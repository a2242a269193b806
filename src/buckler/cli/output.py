"""Where a result goes: the terminal, JSON, a forum post, a chart, a page or a spreadsheet."""

import sys
from collections.abc import Callable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from buckler.cli.saving import Inputs, save_output, writable
from buckler.cli.shared import print_json, warn
from buckler.errors import BucklerError, IllegalError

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
        inputs: Inputs = (),
    ) -> None:
        if json and format:
            raise IllegalError("--json and --format both say what to print; give one of them")
        self._json, self._format = json, format
        self._chart = chart and writable("--chart", chart, (".svg", ".png"), inputs)
        self._report = report and writable("--report", report, (".html", ".htm"), inputs)
        self._csv = csv and writable("--csv", csv, (".csv",), inputs)

    def show(self, result: "Shown") -> None:
        from buckler.reports.results import report_of

        for_people = not self._json or self._chart or self._report
        report = report_of(result) if for_people else None
        # Files go first, since a pipe may close; but one that fails must not cost the rest.
        saved, failures = list[str](), list[str]()
        for path, content in self._files(result, report):
            try:
                saved.append(save_output(path, content()))
            except BucklerError as error:
                failures.append(str(error))
        try:
            self._print(result, report)
        finally:
            for said in saved:
                print(said, file=sys.stderr)
        if failures:
            raise BucklerError("\n".join(failures))

    def _print(self, result: "Shown", report: "Report | None") -> None:
        if self._json or report is None:
            print_json(result.to_json())
        elif self._format:
            from buckler.reports.formats import render

            print(render(report, self._format.value), end="", flush=True)
        else:
            from buckler.reports.formats.terminal import show

            show(report)

    def _files(
        self, result: "Shown", report: "Report | None"
    ) -> Iterator[tuple[Path, Callable[[], bytes]]]:
        if self._csv:
            from buckler.reports.formats.spreadsheet import csv_text

            yield self._csv, lambda: csv_text(result.rows()).encode("utf-8-sig")
        if self._report and report:
            from buckler.reports.formats.html import page

            yield self._report, lambda: page(report, lambda it: warn(f"--report: {it}")).encode()
        if self._chart and report and (chart := report.chart):
            from buckler.reports.formats.charts import png, svg

            is_png = self._chart.suffix.lower() == ".png"
            yield self._chart, lambda: png(chart) if is_png else svg(chart).encode()
