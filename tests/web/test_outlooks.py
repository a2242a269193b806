"""One table's outlook never waits for another's, nor for an asker who has gone."""

import asyncio

import pytest

import buckler
from buckler.web.outlook import Outlooks
from buckler.web.worker import WorkerError, while_wanted


class Held:
    """Workers whose jobs end when they are let go."""

    def __init__(self):
        self.begun, self.let_go = [], {}

    async def run(self, function, state):
        self.begun.append(state)
        await self.let_go.setdefault(state.fight.sides, asyncio.Event()).wait()
        return {"sides": state.fight.sides}

    async def until_begun(self, count):
        while len(self.begun) < count:
            await asyncio.sleep(0.001)


class Asker:
    def __init__(self):
        self.gone = asyncio.Event()

    async def receive(self):
        await self.gone.wait()
        return {"type": "http.disconnect"}


@pytest.fixture
def tables():
    with buckler.Store() as store:
        yield [store.create(buckler.load_fight(name)) for name in ("wolves", "duel")]


def run(scene):
    outlooks = Outlooks()
    outlooks.worker = Held()
    asyncio.run(asyncio.wait_for(scene(outlooks, outlooks.worker), 60))


def test_a_slow_outlook_holds_up_no_other_table(tables):
    async def scene(outlooks, held):
        slow, quick = (asyncio.create_task(outlooks.of(it)) for it in tables)
        await held.until_begun(2)
        held.let_go["Ragnar", "Wulf"].set()
        assert (await quick)["sides"] == ("Ragnar", "Wulf")
        assert not slow.done()

    run(scene)


def test_nothing_is_begun_for_an_asker_who_has_gone(tables):
    async def scene(outlooks, held):
        first = asyncio.create_task(outlooks.of(tables[1]))
        await held.until_begun(1)
        tables[1].answer("attack:Wulf")
        asker = Asker()
        second = asyncio.create_task(while_wanted(asker, outlooks.of(tables[1])))
        asker.gone.set()
        with pytest.raises(WorkerError):
            await second
        held.let_go["Ragnar", "Wulf"].set()
        await first
        assert len(held.begun) == 1

    run(scene)
