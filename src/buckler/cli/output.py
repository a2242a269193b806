"""Where a result goes: the terminal, JSON, a forum post, a chart, a page or a spreadsheet."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import typer

from buckler.cli.saving import Inputs, save_output, writable
from buckler.cli.shared import JsonOption, print_json, warn
from buckler.errors import BucklerError, IllegalError
from buckler.shown import Shown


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
        # Files go first, since a pipe may close; but one that fails must not cost the rest.
        saved, failures = list[str](), list[str]()
        for path in filter(None, (self.csv, self.report, self.chart)):
            try:
                saved.append(save_output(path, _content(result, path.suffix.lower())))
            except BucklerError as error:
                failures.append(str(error))
        try:
            self._print(result)
        finally:
            for said in saved:
                print(said, file=sys.stderr)
        if failures:
            raise BucklerError("\n".join(failures))

    def _print(self, result: Shown) -> None:
        if self.json:
            print_json(result.to_json())
        elif self.format:
            print(result.to_text(self.format), end="", flush=True)
        else:
            from buckler.reports.formats.terminal import show
            from buckler.reports.results import report_of

            show(report_of(result))


def _content(result: Shown, suffix: str) -> bytes:
    from buckler.reports.formats.spreadsheet import csv_text
    from buckler.reports.results import chart_of, report_of

    if suffix == ".csv":
        return csv_text(result.rows()).encode("utf-8-sig")
    if suffix in (".html", ".htm"):
        from buckler.reports.formats.html import page

        return page(report_of(result), lambda it: warn(f"--report: {it}")).encode()
    from buckler.reports.formats.charts import png, svg

    return png(chart_of(result)) if suffix == ".png" else svg(chart_of(result)).encode()
