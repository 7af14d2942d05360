"""The fleet's page says when it is not up to date."""

import asyncio

import polars as pl
import pytest

from forensics.errors import ForensicsError
from forensics.gathering.sources import Sources
from forensics.intake import Intake
from forensics.question import Question
from forensics.serving import lookout
from forensics.store.location import Store
from forensics.times import now
from tests.telling.fleets import fleet


def add_a_row(store):
    with Intake(store) as intake:
        intake.add("logs", pl.DataFrame({"text": ["a line"]}))


async def fails():
    raise ForensicsError("the bucket does not answer")


@pytest.mark.parametrize(
    ("second_look", "said"), [(fails, "the bucket does not answer"), (lambda: asyncio.sleep(600), "over a minute")]
)
def test_the_store_is_read_only_when_it_changes_and_a_failed_or_slow_look_is_shown(
    tmp_path, monkeypatch, second_look, said
):
    store, looks = Store.at(str(tmp_path / "store")), []

    async def look(work):
        looks.append(work)
        return await second_look() if looks[1:] else fleet(now(), [])

    async def story():
        watching = lookout.Lookout(store, Sources(store.address), Question())

        async def page_with(text):
            while text not in (page := (await watching.page()).decode()):
                await asyncio.sleep(0.01)
            return page

        looking = asyncio.create_task(watching.keep_looking())
        await page_with("Nothing is stored yet")
        add_a_row(store)
        await page_with("No job is known to wait")
        first = watching.fleet
        while watching.fleet is first:
            await asyncio.sleep(0.01)
        assert len(looks) == 1
        add_a_row(store)
        assert "No job is known to wait" in await page_with(said)
        looking.cancel()

    monkeypatch.setattr(lookout, "in_child", look)
    for name in ("_LEAST_REST_SECONDS", "_MOST_REST_SECONDS", "_SLOW_LOOK_SECONDS"):
        monkeypatch.setattr(lookout, name, 0.01)
    asyncio.run(asyncio.wait_for(story(), 60))
