"""buckler play"""

from typing import TYPE_CHECKING, Annotated

import typer

from buckler.cli.shared import (
    OptionalFight,
    OptionsOption,
    RulesOption,
    SeedOption,
    open_fight,
    warn,
)
from buckler.errors import IllegalError

if TYPE_CHECKING:
    from buckler.table import Encounter, Store


def open_encounter(store: "Store", id: str) -> "Encounter":
    """The encounter that the command line names: `last` is the one last played."""
    last = id.lower() == "last" and next((each.id for each in store.list()), None)
    return store.open(last or id)


def complete_encounter(incomplete: str) -> list[str]:
    from buckler.table import StorageError, Store

    try:
        with Store() as store:
            return [each.id for each in store.list() if each.id.startswith(incomplete)]
    except StorageError:
        return []


def command(
    fight: OptionalFight = None,
    resume: Annotated[
        str | None,
        typer.Option(
            metavar="ID",
            help='Go on with a saved encounter; "last" is the one last played.',
            autocompletion=complete_encounter,
        ),
    ] = None,
    auto: Annotated[
        list[str] | None,
        typer.Option(metavar="SIDE", help="Leave a side or a fighter to tactics. Repeatable."),
    ] = None,
    seed: SeedOption = None,
    rules: RulesOption = None,
    options: OptionsOption = None,
    json: Annotated[
        bool, typer.Option("--json", help="Print the state as a line of JSON at every prompt.")
    ] = False,
) -> None:
    """Run a fight in the terminal. Every step is saved.

    Type an answer at each prompt, or `help`. At a roll, give the faces, or press Enter to have
    them rolled.

    \b
    Examples:
      buckler play duel
      buckler play wolves --auto Wolves --seed 7
      buckler play --resume last
    """
    from buckler.cli.play.loop import Loop
    from buckler.table import Store
    from buckler.table.playing.names import pick_fighters

    with Store() as store:
        if resume is None:
            if fight is None:
                raise IllegalError("name a fight, as in: buckler play duel; or give --resume ID")
            loaded = open_fight(fight, rules, options)
            if auto and not json and any(each.tactics == "best" for each in loaded.fighters):
                typer.echo("Best play is solved at each choice, which takes a moment.", err=True)
            return Loop(store.create(loaded, seed=seed, auto=auto or ()), json).run()
        if rules or options:
            raise IllegalError(
                "a saved encounter keeps its rules, so leave out --rules and --option"
            )
        if fight is not None or seed is not None:
            warn("a saved encounter keeps its own fighters and seed")
        encounter = open_encounter(store, resume)
        _, state = encounter.position()
        named = {state.name(who) for who in pick_fighters(state, auto or (), sides_first=True)}
        fighters = encounter.document()["fighters"]
        if fresh := [it["name"] for it in fighters if it["name"] in named and not it["auto"]]:
            encounter.auto(*fresh)
        Loop(encounter, json).run()
