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
        with self._database.reading():
            fights = self._database.with_later(id)
            left = {it for each, _ in fights for it in self.earlier(each)}
        return next((each for each, over in fights if not (over and each in left)), None)

    def moment(self, id: str) -> Moment:
        return self._database.moment(id)

    def names(self, id: str) -> dict[str, str]:
        """The names of an encounter's fighters by their ids, those who were removed too."""
        moment = self.moment(id)
        return {id: it.name for id, it in zip(moment.ids, moment.fight.fighters, strict=True)}

    def doubtful(self, id: str) -> set[str]:
        """The hidden newcomers whose place may have been another's when a link named it."""
        with self._database.reading():
            head = self.present(id) and self._database.head(id)
            if not head or not self._database.may_have_discarded(head):
                return set()
            return {
                id_by_place(who)
                for step in self._database.overrules(head)
                for event in step.events
                for who in event.fighters
                if event.kind == "add" and who in step.hidden
            }
