"""buckler encounters"""

import sys
from pathlib import Path
from typing import Annotated

import typer

import buckler
from buckler.cli import shared
from buckler.cli.saving import save, save_output, writable
from buckler.cli.shared import JsonOption, print_json
from buckler.errors import IllegalError
from buckler.words import printable

group = typer.Typer(rich_markup_mode=None)


def open_encounter(store: "buckler.Store", id: str) -> "buckler.Encounter":
    """The encounter that the command line names: `last` is the one last played."""
    last = id.lower() == "last" and next((each.id for each in store.list()), None)
    return store.open(last or id)


def complete_encounter(incomplete: str) -> list[str]:
    try:
        with buckler.Store() as store:
            return [each.id for each in store.list() if each.id.startswith(incomplete)]
    except buckler.StorageError:
        return []


IdArgument = Annotated[
    str,
    typer.Argument(
        metavar="ID",
        help='An encounter\'s id, or "last" for the one last played.',
        autocompletion=complete_encounter,
    ),
]


@group.callback(invoke_without_command=True)
def _encounters(context: typer.Context, json: JsonOption = False) -> None:
    """Manage saved encounters, or start a second fight.

    \b
    Examples:
      buckler encounters
      buckler encounters export last bridge.json
    """
    shared.list_by_default(context, json, list_)


@group.command("list")
def list_(json: JsonOption = False) -> None:
    """List the saved encounters, the last played first.

    \b
    Example:
      buckler encounters list
    """
    from datetime import datetime

    from buckler.cli.play.screen import columns, say

    with buckler.Store() as store:
        summaries = store.list()
    if json:
        return print_json({"encounters": [each._asdict() for each in summaries]})
    rows = [["id", "title", "rules", "round", "state", "last played"]]
    for each in summaries:
        state = "under way" if not each.over else f"{each.winner} won" if each.winner else "a draw"
        played = f"{datetime.fromisoformat(each.updated).astimezone():%Y-%m-%d %H:%M}"
        title = each.title + f" (copy {each.copy})" * bool(each.copy)
        rows.append([each.id, title, each.rules_label, str(each.round), state, played])
    say(columns(rows) if summaries else ["No encounters yet. Start one with: buckler play duel"])


@group.command()
def log(id: IdArgument, json: JsonOption = False) -> None:
    """Print an encounter's whole log, as the referee sees it.

    \b
    Example:
      buckler encounters log last
    """
    from buckler.cli.play.screen import say

    with buckler.Store() as store:
        lines = open_encounter(store, id).log()
    if json:
        return print_json({"log": [line._asdict() for line in lines]})
    say(line.text for line in lines)


@group.command()
def rename(
    id: IdArgument,
    title: Annotated[str, typer.Argument(help="Its new title.")],
    json: JsonOption = False,
) -> None:
    """Give an encounter another title.

    \b
    Example:
      buckler encounters rename last "The bridge"
    """
    with buckler.Store() as store:
        encounter = open_encounter(store, id)
        store.rename(encounter.id, title)
        _report("Renamed", encounter.id, encounter.title, json)


@group.command()
def delete(
    id: IdArgument,
    force: Annotated[bool, typer.Option("--force", help="Do not ask at a keyboard.")] = False,
    json: JsonOption = False,
) -> None:
    """Delete an encounter for good.

    \b
    Example:
      buckler encounters delete k3f9wd
    """
    with buckler.Store() as store:
        encounter = open_encounter(store, id)
        title = encounter.title
        asking = not force and _can_ask(json)
        if asking and not typer.confirm(f"Delete {_called(encounter.id, title)} for good?"):
            return print("Nothing was deleted.")
        store.delete(encounter.id)
    _report("Deleted", encounter.id, title, json)


@group.command()
def export(
    id: IdArgument,
    file: Annotated[Path | None, typer.Argument(help="Default: standard output.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that exists.")] = False,
    json: JsonOption = False,
) -> None:
    """Write a whole encounter to one JSON file. It holds the referee's secrets too.

    \b
    Example:
      buckler encounters export last bridge.json
    """
    with buckler.Store() as store:
        encounter = open_encounter(store, id)
        text, title = store.export(encounter.id), encounter.title
    if file is None:
        return print(text, end="")
    file = writable("export to", file, (), [store.path])
    if force and file.exists():
        print(save_output(file, text.encode()), file=sys.stderr)
    else:
        save(file, text.encode(), overwrite=False)
    _report("Exported", encounter.id, title, json)


@group.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="An exported encounter.")],
    copy: Annotated[
        bool | None,
        typer.Option(
            "--copy/--no-copy",
            help="Whether to import one that is here already. Default: ask; in a script, do.",
        ),
    ] = None,
    json: JsonOption = False,
) -> None:
    """Save an exported encounter here, under a new id.

    \b
    Example:
      buckler encounters import bridge.json
    """
    from buckler import limits
    from buckler.files.formats.text import read_bytes
    from buckler.table.errors import CopyError

    content = read_bytes(file, limits.ENCOUNTER_BYTES)
    ask = copy is None and _can_ask(json)
    with buckler.Store() as store:
        try:
            encounter = store.import_(content, str(file), copy=not ask and copy is not False)
        except CopyError as error:
            if not ask:
                raise
            print(f"This encounter is here already, as {_called(**error.copy_of)}.")
            if not typer.confirm("Import a second copy?"):
                return print(f"Nothing was imported. {_resuming(error.copy_of['id'])}")
            encounter = store.import_(content, str(file))
        first = store.copy_of(encounter.id)
        copy_of = {"id": first.id, "title": first.title} if first else None
        told = [f"It is a second copy of {_called(**copy_of)}."] if copy_of and not ask else []
        _report_new("Imported", encounter, json, told, copy_of=copy_of)


@group.command()
def again(
    id: IdArgument,
    fight: shared.OptionalFight = None,
    carry: Annotated[
        bool | None,
        typer.Option("--carry/--fresh", help="Whether wounds and wear carry over."),
    ] = None,
    side: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A side of FIGHT that joins. Repeatable. Default: all but its heroes.",
        ),
    ] = None,
    survivors: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SIDE", help="A side that goes on. Repeatable. Default: all who are up."
        ),
    ] = None,
    keep_rules: Annotated[
        bool | None,
        typer.Option(
            "--keep-rules/--file-rules",
            help="The last fight's rules, or FIGHT's. Default: keep house rules.",
        ),
    ] = None,
    seed: shared.SeedOption = None,
    rules: shared.RulesOption = None,
    options: shared.OptionsOption = None,
    json: JsonOption = False,
) -> None:
    """Start a second fight for the survivors. The first encounter is not changed.

    They meet the foes in FIGHT, which may hold foes only; with no FIGHT, the beaten sides anew.

    \b
    Examples:
      buckler encounters again last wolves --carry
      buckler encounters again last --fresh
    """
    from buckler.files.fight import load_foes

    if carry is None:
        raise IllegalError("give --carry to keep wounds and wear, or --fresh to start whole")
    if fight is None and (rules or options or keep_rules is False):
        raise IllegalError("--rules, --option and --file-rules need a FIGHT to apply to")
    if keep_rules and (rules or options):
        raise IllegalError("--keep-rules leaves no place for --rules or --option")
    with buckler.Store() as store:
        first, foes = open_encounter(store, id), None
        if fight is not None:
            foes = load_foes(
                fight, first.fight.rules, rules=rules, options=shared.parse_options(options)
            )
            shared.warn(*foes.warnings)
        files = keep_rules is False or rules or options
        second = store.again(
            first.id,
            foes,
            carry=carry,
            seed=seed,
            sides=side or None,
            survivors=survivors or None,
            rules="keep" if keep_rules else "file" if files else None,
        )
        told = [line.text for line in second.log() if line.kind == "sequel"]
        sides: dict[str, list[str]] = {}
        for each in second.fight.fighters:
            sides.setdefault(each.side, []).append(each.name)
        lineup = [f"{name}: {', '.join(names)}" for name, names in sides.items()]
        _report_new("Started", second, json, lineup + told, notes=told)


def _can_ask(json: bool) -> bool:
    return not json and sys.stdin is not None and sys.stdin.isatty()


def _report(done: str, id: str, title: str, json: bool, *lines: str, **fields: object) -> None:
    if json:
        return print_json({"id": id, "title": title, **fields})
    print(*map(printable, [f"{done} {id}: {title}", *lines]), sep="\n")


def _report_new(
    done: str, new: "buckler.Encounter", json: bool, told: list[str], **fields: object
) -> None:
    _report(done, new.id, new.title, json, *(f"  {it}" for it in told), _resuming(new.id), **fields)


def _called(id: str, title: str) -> str:
    return f'"{printable(title)}" ({id})'


def _resuming(id: str) -> str:
    return f"To play it: buckler play --resume {id}"
