"""The table's documents as OpenAPI describes them.

Replies are sent as the table builds them; the tests hold them to these models.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Listed(Part):
    id: str
    title: str
    rules: str
    round: int
    steps: int
    over: bool
    winner: str | None
    updated: str = Field(description="When it was last played: ISO 8601, in UTC.")
    rules_label: str
    number_of_copy: int | None = Field(
        alias="copy", description="2 for the second copy of one encounter, and so on."
    )


class Onlooked(Part):
    """What anyone can see of a fighter."""

    id: str = Field(description="His alone, in this fight and its sequels.")
    number: int = Field(description="It stays his through renames and removals.")
    name: str
    side: str
    down: bool
    weapon: str
    conditions: list[str]


class Fighter(Onlooked):
    health: int
    max_health: int
    gear: list[str]
    numbers: dict[str, int]
    auto: bool = Field(description="Whether he is left to his tactics.")
    sight: Literal["hidden", "seen", "open"]
    fields: dict[str, Any] = Field(description="The values of the state's `editable` fields.")


class SeenFighter(Onlooked):
    """His numbers are left out unless the player knows them."""

    mine: bool
    health: int | None = None
    max_health: int | None = None
    gear: list[str] = []
    numbers: dict[str, int] = {}


class Option(Part):
    id: str
    label: str
    cost: str
    summary: str = Field(description="The odds in words.")
    odds: dict[str, Any] | None
    words: list[str] = Field([], description="The referee's words that apply to it.")


class Asking(Part):
    text: str
    fighter: str
    foe: str | None
    paused: bool = Field(False, description="Tactics have stopped in a fight that goes nowhere.")


class Decision(Asking):
    kind: Literal["decision"]
    purpose: Literal["action", "defend", "reaction"]
    options: list[Option]


class Roll(Asking):
    kind: Literal["roll"]
    purpose: Literal["attack", "defense", "damage", "check"]
    dice: str
    add: int
    goal: int | None
    faces_matter: bool
    words: list[str] = []


class End(Part):
    kind: Literal["end"]
    text: str
    winner: str | None


class Waiting(Part):
    kind: Literal["waiting"]
    text: str
    fighter: str | None


class Modifier(Part):
    id: str
    name: str
    amount: int
    rolls: Literal["all", "attack", "defense"]
    fighters: list[str] = Field(description="With none, it is on everyone.")
    last_round: int | None


class Cell(Part):
    attack: str
    defense: str | None
    outcome: str | None


class RolledCell(Cell):
    attacker: str
    defender: str


class Matrix(Part):
    levels: list[str]
    rows: list[list[str]]
    cell: Cell | None = Field(description="The cell that was last rolled.")
    cells: list[RolledCell] = Field(description="All since the last thing that a person did.")


class Blow(Part):
    sender: str | None
    target: str
    damage: int | None
    unseen: bool


class Beat(Part):
    round: int
    beat: int
    kind: Literal["action", "reaction"]
    acting: list[str]
    lost: list[str]
    blows: list[Blow] = Field(description="Those that land in this beat.")


class SeenLine(Part):
    step: int
    round: int
    kind: str
    text: str


class LogLine(SeenLine):
    dice: str | None = Field(description="Set on a roll that can be corrected.")
    faces: str | None


class Editable(Part):
    name: str
    kind: Literal["number", "flag", "choice", "text"]
    choices: list[str] = []
    signed: bool = Field(False, description="A bonus: a typed +3 sets it, and is no change.")
    help: str


class Scene(Part):
    id: str
    revision: int = Field(description="It rises with every change, an undo too.")
    game: str
    rules: str
    rules_label: str = Field(description="The rules' name, marked if they were edited.")
    approach: int = Field(description="The rounds left before the sides meet, counting this one.")
    round: int
    beat: int | None = Field(None, description="Iconoclast only.")
    order: list[str] = Field(description="Those yet to go in this round or beat, the next first.")
    modifiers: list[Modifier]
    matrix: Matrix | None = None
    timeline: list[Beat] | None = None


class State(Scene):
    """An encounter as the referee sees it."""

    title: str
    seed: int
    fighters: list[Fighter]
    pending: Annotated[Decision | Roll | End, Field(discriminator="kind")]
    log: list[LogLine]
    can_undo: bool
    can_redo: bool
    editable: list[Editable] = Field(description="What the overrule `set` can change.")


class Corrected(State):
    dropped: list[str] = Field(description="The later steps that could not be kept.")
    reasons: list[str] = Field(description="Why, for each of them.")


class Started(State):
    warnings: list[str] = Field(description="What is legal in the file, but probably not meant.")


class Original(Part):
    id: str
    title: str


class Imported(State):
    copy_of: Original | None = Field(description="The earlier copy, if it was here already.")


class Member(Part):
    name: str
    side: str


class LeftOut(Member):
    reason: str


class Side(Part):
    name: str
    joins: bool
    fighters: list[str]


class Preview(Part):
    """A second fight as it would be."""

    going_on: list[Member]
    joining: list[Member]
    left_out: list[LeftOut]
    sides: list[Side] = Field(description="What `sides` can name.")
    survivors: list[Side] = Field(description="What `survivors` can name.")
    rules: Literal["keep", "file"]
    rules_label: str
    kept_rules: str
    file_rules: str | None
    notes: list[str]
    problem: str | None = Field(description="Why it cannot start, if so.")


class PlayerView(Scene):
    """An encounter as one player sees it."""

    fighters: list[SeenFighter]
    pending: Annotated[Decision | Roll | End | Waiting, Field(discriminator="kind")]
    log: list[SeenLine]


class Outlook(Part):
    revision: int = Field(description="The revision that it is for.")
    method: Literal["exact", "sample"]
    win: dict[str, float]
    fights: int | None
    seed: int | None
    interval: dict[str, tuple[float, float]] = Field(description="At 95%, for a sample.")
    choices: dict[str, dict[str, float]] = Field(description="Each option's `win` and `score`.")
    best: str | None
    close: bool = Field(description="Whether a sample cannot tell the top two choices apart.")
    note: str | None = Field(None, description="What was left out, if anything.")
