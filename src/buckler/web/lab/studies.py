"""Sweeps and tournaments: what is asked for, and the work in a worker process."""

import json
import os
from dataclasses import replace
from typing import Literal, NamedTuple

from pydantic import Base64Bytes, Field

from buckler import limits
from buckler.analysis.axes import Axes, check_gear, read_axes
from buckler.errors import BucklerError, FileError, Problem
from buckler.files.roster import parse_roster
from buckler.files.writing import differences
from buckler.games.lab import Builds
from buckler.games.schema import BaseRules, Fight
from buckler.reports.results import html_of, svg_of, text_of
from buckler.reports.spreadsheet import csv_text
from buckler.shown import Shown
from buckler.web.drafts import rules_by_name
from buckler.web.lab.experiment import Experiment, baseline_rules, with_gear
from buckler.web.lab.stages import Report, stages
from buckler.web.shelf import Body, FightFields
from buckler.words import fold

FileKind = Literal["csv", "json", "svg", "html", "md"]


class Axis(Body):
    field: str = Field(max_length=500, examples=["Ragnar.dx", "criticals", "rules"])
    values: str = Field(examples=["8..16", "doubles, triples"])


class NewSweep(FightFields):
    vary: list[Axis] = Field(min_length=1, max_length=2)
    precision: float = Field(0.5, ge=limits.PRECISION, le=50, description="Of samples, in points.")
    seed: int = Field(1, ge=0, lt=2**64)


class RosterFile(Body):
    name: str = Field("roster", max_length=200, description="Only a title: it is never opened.")
    content: Base64Bytes = Field(description="A CSV or a fight file, in Base64.")


class NewTournament(Experiment):
    entrants: Literal["builds", "fighters"] | RosterFile = Field(
        "builds", description="The game's starting builds, the fight's own fighters, or a file."
    )
    points: int = 24
    builds: Builds = "default"
    charge: bool = False
    compare: bool = Field(False, description="Play it under the baseline too, if that differs.")

    @property
    def entrants_text(self) -> str:
        if isinstance(self.entrants, RosterFile):
            return self.entrants.name
        return f"{self.points}-point builds" if self.entrants == "builds" else "the fighters"


class Findings(NamedTuple):
    summary: str
    html: str
    files: dict[FileKind, bytes]


def axes_of(fight: Fight, vary: list[Axis]) -> Axes:
    """The sweep's values. Each fault is put at its field, and rules go by name alone."""
    for place, axis in enumerate(vary):
        part = "field"
        try:
            check_gear(fight, axis.field.strip())
            part = "values"
            (values,) = read_axes({axis.field: axis.values}).values()
            for value in values if fold(axis.field.strip()) == "rules" else ():
                rules_by_name(str(value))
        except BucklerError as error:
            cause = error.problems[0].cause if isinstance(error, FileError) else plain(error)
            raise FileError([Problem("", "", cause, None, ("vary", place, part))]) from None
    if len({axis.field for axis in vary}) < len(vary):
        raise FileError([Problem("", "", "is given twice", None, ("vary", 1, "field"))])
    return read_axes({axis.field: axis.values for axis in vary})


def plain(error: BucklerError) -> str:
    """An error's words without the command line's flags."""
    return str(error).replace("--vary ", "").replace("--", "")


def tournament_rules(asked: NewTournament, fight: Fight) -> list[BaseRules]:
    """The baseline's rules, if they are wanted and differ, and then the edited ones."""
    if asked.compare:
        baseline = baseline_rules(asked, fight)
        if asked.entrants == "fighters":
            baseline = with_gear(baseline, fight)
        if differences(fight.rules, baseline) or differences(baseline, fight.rules):
            return [baseline, fight.rules]
    return [fight.rules]


def run_sweep(asked: NewSweep, fight: Fight, axes: Axes, *, progress: Report) -> Findings:
    from buckler.analysis.sweep import sweep

    _give_way()
    with stages(progress) as told:
        result = sweep(fight, axes, precision=asked.precision, seed=asked.seed, progress=told)
    return _findings(result, result.summary)


def run_tournament(
    asked: NewTournament, fight: Fight, rules: list[BaseRules], *, progress: Report
) -> Findings:
    from buckler.analysis.tournament import tournament

    _give_way()
    with stages(progress) as told:
        if asked.entrants == "builds":
            result = tournament(
                rules, points=asked.points, builds=asked.builds, charge=asked.charge, progress=told
            )
        else:
            if isinstance(file := asked.entrants, RosterFile):
                fight = parse_roster(file.content, file.name, rules=fight.rules)
            else:
                # Read again from its origin, the fight would lay its edits over the baseline.
                fight = replace(fight, origin=None)
            result = tournament(rules, fight, progress=told)
    return _findings(result, result.summary)


def _give_way() -> None:
    """To the live figures too, whose workers already give way to the tables."""
    if hasattr(os, "nice"):
        os.nice(9)


def _findings(result: Shown, summary: str) -> Findings:
    files: dict[FileKind, bytes] = {
        "csv": csv_text(result.rows()).encode("utf-8-sig"),
        "json": json.dumps(result.to_json()).encode(),
        "svg": svg_of(result).encode(),
        "html": text_of(result, "html").encode(),
        "md": text_of(result, "markdown").encode(),
    }
    return Findings(summary, html_of(result, level=4), files)
