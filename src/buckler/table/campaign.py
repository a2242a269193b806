"""What players' links need to know of encounters: which follow which, and who is in them."""

from buckler.table.ids import id_by_place
from buckler.table.moment import Moment
from buckler.table.saving.database import Database


class Campaigns:
    def __init__(self, database: Database) -> None:
        self._database = database

    def earlier(self, id: str) -> list[str]:
        """The ids of the fights that led to this one, the first first. Some may be deleted."""
        return self._database.earlier(id)

    def present(self, id: str) -> str | None:
        """Where those who fought in this fight are now: the last played of it and its sequels.

        A look back at a fight that is over and has a sequel does not draw them from the sequel.
        """
        db, query = self._database, "SELECT updated, id, over FROM encounters WHERE id = ?"
        with db.reading():
            fights = [row for each in (id, *db.later(id)) for row in db.select(query, each)]
            left = {it for _, each, _ in fights for it in db.earlier(each)}
        going = [(updated, each) for updated, each, over in fights if not (over and each in left)]
        return max(going)[1] if going else None

    def moment(self, id: str) -> Moment:
        return self._database.moment(id)

    def names(self, id: str) -> dict[str, str]:
        """The names of an encounter's fighters by their ids, those who were removed too."""
        moment = self.moment(id)
        return {id: it.name for id, it in zip(moment.ids, moment.fight.fighters, strict=True)}

    def doubtful(self, id: str) -> set[str]:
        """The hidden newcomers whose place may have been another's when a link named it."""
        db = self._database
        with db.reading():
            if self.present(id) is None:
                return set()
            head = db.head(id)
            query = "SELECT count(*), total(number > ?) FROM steps WHERE encounter = ? AND lead"
            [(done, undone)] = db.select(query, head.step, id)
            # Nothing was discarded if the steps that are here, and one rename, make every revision.
            if head.revision - 1 - done - undone in (0, 1):
                return set()
            return {
                id_by_place(who)
                for step in db.last_steps(head, -1, "kind = 'overrule'")
                for event in step.events
                for who in event.fighters
                if event.kind == "add" and who in step.hidden
            }
