"""Serves the console and the review page from a thread of its own."""

import asyncio
import logging
import ssl
import threading
from pathlib import Path
from typing import Self

from aiohttp import web

from handsay.study.console.guard import Guard, add_headers
from handsay.study.console.live import Live
from handsay.study.console.messages import MAX_BYTES
from handsay.study.console.network import LOOPBACK, certified, listen, own_names
from handsay.study.console.review import Review
from handsay.study.console_state import ConsoleState

PAGES = Path(__file__).parent / "pages"
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}  # Windows' registry may say otherwise


class Console:
    """`url` opens the console, or the review page if no study is running. With both, the latter is `url + "review"`."""

    def __init__(
        self,
        console_state: ConsoleState | None,
        review: Review | None = None,
        port: int = 0,
        lan: bool = False,
    ) -> None:
        self._console_state, self._review = console_state, review
        self._live: Live | None = None
        names = own_names() if lan else LOOPBACK
        self._guard = Guard(names)
        self._tls: ssl.SSLContext | None
        self._tls, self.fingerprint = certified(names) if lan else (None, "")
        self._socket = listen(port, lan)
        origin = f"{'https' if lan else 'http'}://{names[0]}:{self._socket.getsockname()[1]}"
        self.url, self.observer_url = f"{origin}/{self._guard.wizard}/", f"{origin}/{self._guard.observer}/"

    def __enter__(self) -> Self:
        # A stranger's malformed request must not write on the researcher's terminal.
        logger = logging.getLogger("aiohttp")
        logger.handlers, logger.propagate = [logging.NullHandler()], False
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda *_: None)
        self._thread = threading.Thread(target=self._loop.run_forever, name="console", daemon=True)
        self._thread.start()
        self._runner = asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_: object) -> None:
        asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self) -> web.AppRunner:
        application = web.Application(middlewares=[self._guard.middleware()], client_max_size=MAX_BYTES)
        application.on_response_prepare.append(add_headers)
        files = {path.name: path for path in PAGES.iterdir() if path.suffix in (".css", ".js")}
        if self._review:
            application.add_routes(self._review.routes())
            files[""] = files["review"] = PAGES / "review.html"
        if self._console_state:
            self._live = Live(self._console_state, self._guard.may_act)
            application.add_routes(self._live.routes())
            files[""] = PAGES / "console.html"
        application.add_routes([web.get("/{secret}", _add_slash), *map(_page, files, files.values())])
        runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        await web.SockSite(runner, self._socket, ssl_context=self._tls).start()
        return runner

    async def _stop(self) -> None:
        if self._live:
            await self._live.close()
        await self._runner.cleanup()
        await self._loop.shutdown_default_executor()


def _page(name: str, path: Path) -> web.RouteDef:
    async def handler(_: web.Request) -> web.Response:
        return web.Response(body=path.read_bytes(), content_type=TYPES[path.suffix], charset="utf-8")

    return web.get(f"/{{secret}}/{name}", handler)


async def _add_slash(request: web.Request) -> web.Response:
    """The pages name their scripts and sockets relative to the secret."""
    raise web.HTTPFound(f"{request.path}/")
