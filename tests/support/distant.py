"""A PostgreSQL server seen through a link that counts round trips, and may delay them."""

import asyncio
import threading
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class Link:
    """A round trip begins whenever a client speaks first, or after it has been answered."""

    def __init__(self, port, seconds):
        self.url, self.round_trips = "", 0
        self._port, self._delay = port, seconds / 2

    async def serve(self, from_client, to_client):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
        answered = True

        async def take(reader, queue, is_client):
            nonlocal answered
            with suppress(OSError):
                while data := await reader.read(2**20):
                    self.round_trips += is_client and answered
                    answered = not is_client
                    queue.put_nowait((time.monotonic() + self._delay, data))
            queue.put_nowait(None)

        async def give(queue, writer):
            while taken := await queue.get():
                await asyncio.sleep(taken[0] - time.monotonic())
                writer.write(taken[1])
            writer.close()

        up, down = asyncio.Queue(), asyncio.Queue()
        ways = take(from_client, up, True), give(up, to_server), take(from_server, down, False), give(down, to_client)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(*ways)
        to_client.close()
        to_server.close()


@contextmanager
def distant(url, seconds=0.0):
    """A `Link` to the local server at `url`, whose round trips take so many seconds."""
    port = urlsplit(url).port
    link, stop, ready = Link(port, seconds), threading.Event(), threading.Event()

    async def run():
        server = await asyncio.start_server(link.serve, "127.0.0.1", 0)
        link.url = url.replace(f":{port}/", f":{server.sockets[0].getsockname()[1]}/")
        ready.set()
        await asyncio.to_thread(stop.wait)
        server.close()

    thread = threading.Thread(target=asyncio.run, args=[run()])
    thread.start()
    ready.wait()
    try:
        yield link
    finally:
        stop.set()
        thread.join()
