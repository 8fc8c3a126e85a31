"""The server answers as soon as one worker can."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

pytest.importorskip("fastapi")

from wikined.app.server.front import Front
from wikined.app.server.hosts import AllowedHosts
from wikined.app.server.worker import Settings


async def first_answer(model):
    """The answer, and how many processes were started for it."""
    before = set(psutil.Process().children())
    front = Front(Settings(model, None, None), 4, AllowedHosts("localhost", "127.0.0.1"))
    await front.open()
    try:
        async with httpx.AsyncClient(transport=httpx.ASGITransport(front)) as client:
            answer = await client.post("http://localhost/link", json={"text": "DB_PROD_01"})
        return answer.json(), len(set(psutil.Process().children()) - before)
    finally:
        front._pool.stop()


def test_one_worker_is_enough_for_the_first_answer(things_model):
    with ThreadPoolExecutor(1) as thread:  # Playwright may have a loop running in this one
        answer, processes = thread.submit(asyncio.run, first_answer(things_model)).result()
    assert ([mention["entity_id"] for mention in answer["mentions"]], processes) == (["007"], 1)
