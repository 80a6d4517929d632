"""The asyncio Session beside other tasks."""

import asyncio
import time

import htmlparse_http
from htmlparse_http.aio import Session
from htmlparse_mp import Extractor
from http_probe import descriptors


async def read(session, url):
    body, buffer = bytearray(), bytearray(256)
    async with await session.get(url) as page:
        while count := await page.readinto(buffer):
            body.extend(buffer[:count])
    return bytes(body)


def beside_another_task(url, other_url):
    """Read a page, while another task requests `other_url` over and over."""

    async def main():
        async def other():
            while True:
                await read(Session(), other_url)

        task = asyncio.create_task(other())
        try:
            return await read(Session(timeout=5), url)
        finally:
            task.cancel()
            await asyncio.sleep(0.01)

    return asyncio.run(main())


def turns_of_another_task(url):
    turns = []

    async def main():
        async def other():
            while True:
                turns.append(1)
                await asyncio.sleep(0)

        page, buffer = await Session().get(url), bytearray(256)
        await asyncio.sleep(0.1)  # so that all of it has arrived
        task = asyncio.create_task(other())
        while await page.readinto(buffer):
            pass
        task.cancel()

    asyncio.run(main())
    return len(turns)


def cancel(url):
    """The sockets that are open before and after the cancellation, and the next page."""

    async def main():
        session, before = Session(), descriptors()

        async def read_without_closing():
            page = await session.get(url)
            while await page.readinto(bytearray(256)):
                pass

        task = asyncio.create_task(read_without_closing())
        await asyncio.sleep(0.2)
        during = descriptors() - before
        task.cancel()
        try:
            await task
        except asyncio.CancelledError:
            return during, descriptors() - before, await read(session, url)

    return asyncio.run(main())


def share_a_session(*urls):
    async def main():
        session = Session()
        return await asyncio.gather(*[read(session, url) for url in urls])

    return asyncio.run(main())


def extract_while_others_wait(url, tasks):
    """A slow task sees to it that those which wait for the session look at it at every turn."""

    async def extract(session):
        return await Extractor({"v": "p"}).aread(await session.get(url))

    async def dawdle():
        while True:
            time.sleep(0.02)
            await asyncio.sleep(0)

    async def main():
        session, slow = Session(), asyncio.create_task(dawdle())
        try:
            return await asyncio.gather(*[extract(session) for _ in range(tasks)])
        finally:
            slow.cancel()

    return asyncio.run(main())


def aread_a_blocking_page(url):
    with htmlparse_http.Session().get(url) as page:
        asyncio.run(Extractor({"v": "p"}).aread(page))
