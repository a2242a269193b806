"""Where a result goes: the terminal, JSON, a forum post, a chart, a page or a spreadsheet."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from buckler.cli.saving import Inputs, save_output, writable
from buckler.cli.shared import JsonOption, print_json, warn
from buckler.errors import BucklerError, IllegalError
from buckler.shown import Shown

if TYPE_CHECKING:
    from buckler.reports.document import Report


@dataclass
class Output:
    """The output flags of one command. Making it checks them, before any long work."""

    json: JsonOption = False
    format: Annotated[
        Literal["markdown", "bbcode", "text"] | None,
        typer.Option(
            case_sensitive=False, help="Print for a forum, with what it takes to repeat it."
        ),
    ] = None
    chart: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a chart, as .svg or .png.")
    ] = None
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Save a page that works offline.")
    ] = None
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Save the rows for a spreadsheet.")
    ] = None

    def __post_init__(self) -> None:
        if self.json and self.format:
            raise IllegalError("--json and --format both say what to print; give one of them")
        self.check_files()

    def check_files(self, inputs: Inputs = ()) -> None:
        self.chart = self.chart and writable("--chart", self.chart, (".svg", ".png"), inputs)
        self.report = self.report and writable("--report", self.report, (".html", ".htm"), inputs)
        self.csv = self.csv and writable("--csv", self.csv, (".csv",), inputs)

    def show(self, result: Shown) -> None:
        from buckler.reports.results import report_of

        needed = self.chart or self.report or not (self.json or self.format)
        report = report_of(result) if needed else None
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

    def _print(self, result: Shown, report: "Report | None") -> None:
        if self.json:
            print_json(result.to_json())
        elif self.format:
            print(result.to_text(self.format), end="", flush=True)
        elif report:
            from buckler.reports.formats.terminal import show

            show(report)

    def _files(
        self, result: Shown, report: "Report | None"
    ) -> Iterator[tuple[Path, Callable[[], bytes]]]:
        if self.csv:
            from buckler.reports.formats.spreadsheet import csv_text

            yield self.csv, lambda: csv_text(result.rows()).encode("utf-8-sig")
        if self.report and report:
            from buckler.reports.formats.html import page

            yield self.report, lambda: page(report, lambda it: warn(f"--report: {it}")).encode()
        if self.chart and report and (chart := report.chart):
            from buckler.reports.formats.charts import png, svg

            is_png = self.chart.suffix.lower() == ".png"
            yield self.chart, lambda: png(chart) if is_png else svg(chart).encode()
