import asyncio

import pytest

from inspector.api.opened import describe
from inspector.model.connection import Connection
from inspector.model.errors import InspectorError, SourceError
from inspector.model.progress import Progress, reporting_to
from inspector.worker.client import Worker
from tests.support.systems import is_running
from tests.worker import jobs


def with_worker(scenario, *sources):
    async def run():
        worker = Worker()
        worker.use(Connection(tuple(map(str, sources))))
        try:
            await asyncio.wait_for(scenario(worker), 120)
        finally:
            await worker.close()

    asyncio.run(run())


def test_cancelling_a_call_stops_its_query_in_the_database(storage):
    async def scenario(worker):
        first = await worker.call(jobs.process_id)
        endless = asyncio.ensure_future(worker.call(jobs.endless_query))
        await asyncio.sleep(0.3)
        endless.cancel()
        assert (await worker.call(describe)).store
        assert await worker.call(jobs.process_id) == first

    with_worker(scenario, storage.store_source)


def test_a_dead_worker_is_reported_and_replaced():
    async def scenario(worker):
        first = await worker.call(jobs.process_id)
        with pytest.raises(InspectorError, match="stopped; try again"):
            await worker.call(jobs.die)
        assert await worker.call(jobs.process_id) != first

    with_worker(scenario)


def test_errors_arrive_as_sentences_without_passwords(tmp_path, capfd):
    async def scenario(worker):
        with pytest.raises(InspectorError, match="fault of its own") as fault:
            await worker.call(jobs.fail)
        assert "hunter2" not in str(fault.value)
        worker.use(Connection((str(tmp_path / "missing.sqlite"),)))
        with pytest.raises(SourceError, match="missing"):
            await worker.call(describe)

    with_worker(scenario)
    logged = capfd.readouterr().err
    assert "ValueError" in logged and "hunter2" not in logged


def test_streams_take_turns_and_tidy_up_when_the_worker_closes(tmp_path):
    farewell = tmp_path / "farewell"

    async def scenario(worker):
        stream = worker.stream(jobs.count_until_closed, str(farewell))
        assert [await anext(stream), await anext(stream)] == [0, 1]
        process_id = await worker.call(jobs.process_id)
        await worker.close()
        assert farewell.read_text() == "tidied"
        assert not is_running(process_id)

    with_worker(scenario)


def test_a_stream_is_told_when_its_connection_is_replaced(tmp_path):
    async def scenario(worker):
        stream = worker.stream(jobs.count_until_closed, str(tmp_path / "farewell"))
        await anext(stream)
        worker.use(Connection((str(tmp_path),)))
        await worker.call(describe)
        with pytest.raises(InspectorError, match="Cancelled"):
            async for _ in stream:
                pass

    with_worker(scenario)


def test_progress_reaches_the_task_that_asked_and_no_other():
    async def add(worker, numbers):
        heard = []
        with reporting_to(heard.append):
            return await worker.call(jobs.add_slowly, numbers), heard

    async def scenario(worker):
        for (total, heard), size in zip(
            await asyncio.gather(add(worker, range(5)), add(worker, range(9))), (5, 9), strict=True
        ):
            assert total == sum(range(size))
            assert heard[0] == Progress("Adding", 0, size)
            assert {progress.total for progress in heard} == {size}
            assert 0 < heard[1].done <= heard[-1].done <= size

    with_worker(scenario)


def test_a_plain_function_that_tracks_its_loop_gives_way_and_can_be_cancelled(tmp_path):
    farewell = tmp_path / "farewell"

    async def scenario(worker):
        begun = asyncio.Event()
        with reporting_to(lambda _: begun.set()):
            endless = asyncio.ensure_future(worker.call(jobs.work_until_cancelled, str(farewell)))
        await begun.wait()
        assert await worker.call(jobs.add_slowly, [1, 2]) == 3
        endless.cancel()
        while not farewell.exists():
            await worker.call(jobs.process_id)
        await worker.call(jobs.process_id)
        assert farewell.read_text() == "tidied"

    with_worker(scenario)


def test_an_answer_that_cannot_be_sent_is_a_fault_and_the_worker_goes_on():
    async def scenario(worker):
        first = await worker.call(jobs.process_id)
        with pytest.raises(InspectorError, match="fault of its own"):
            await worker.call(jobs.unsendable)
        assert await worker.call(jobs.process_id) == first

    with_worker(scenario)
