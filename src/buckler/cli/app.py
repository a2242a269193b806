"""The list of commands, and the one place where errors become messages and exit statuses."""

import sys
from importlib import import_module
from typing import Annotated

import typer

from buckler.cli.repeats import check_repeats
from buckler.cli.streams import guarded_streams
from buckler.errors import BucklerError
from buckler.words import printable

# A module of this package for each command, with a function `command` or a Typer `group`.
# These import only what their options need, so that start-up stays quick.
COMMANDS = (
    "odds",
    "analyze",
    "compare",
    "sweep",
    "tournament",
    "advise",
    "play",
    "encounters",
    "serve",
    "export",
    "rules",
)

_WELCOME = """\
buckler: exact odds and a referee's table for combat with active defense.

Things to try:
  buckler compare duel                      what the Block does to a duel
  buckler analyze josef-and-bobby           who wins an Iconoclast fight, and how fast
  buckler odds --attack 12 --defense 11     one exchange, as exact fractions
  buckler serve                             run a fight, or try a house rule, in the browser
  buckler play duel                         run a fight in the terminal
  buckler rules                             the rules and example fights; start a file of your own

buckler --help lists every command."""


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"buckler {version('buckler')}")
        raise typer.Exit


def _welcome(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Exact odds and a referee's table for combat with active defense.

    Example: buckler compare duel
    """
    if context.invoked_subcommand is None:
        print(_WELCOME)


def build_app(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        name="buckler",
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback(invoke_without_command=True)(_welcome)
    for name in names:
        module = import_module(f"buckler.cli.{name}")
        if hasattr(module, "group"):
            app.add_typer(module.group, name=name)
        else:
            app.command(name)(module.command)
    return app


def run(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    named = tuple(name for name in arguments[:1] if name in COMMANDS)
    with guarded_streams():
        try:
            command = typer.main.get_command(build_app(named or COMMANDS))
            check_repeats(command, arguments)
            command(arguments, prog_name="buckler")
        except BucklerError as error:
            lines = "\n".join(map(printable, str(error).split("\n")))
            print(f"Error: {lines}", file=sys.stderr)
            sys.exit(2)
