"""The console's two sockets. Pictures have their own, so that they never delay a snapshot or a command."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

from aiohttp import WSMsgType, web

from device.data.validation import validated
from handsay.study.commands import Command, Receipt, Refused
from handsay.study.console.messages import MAX_BYTES, read_message
from handsay.study.console_state import PICTURES, ConsoleState

HEARTBEAT_SECONDS = 2.0
FAREWELL_SECONDS = 2.0


@dataclass(eq=False)
class _Page:
    socket: web.WebSocketResponse
    acting: bool
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    receipts: list[dict[str, Any]] = field(default_factory=list)  # not yet sent


class Live:
    """Made on the server's loop."""

    def __init__(self, console_state: ConsoleState, may_act: Callable[[web.Request], bool]) -> None:
        self._console_state, self._may_act = console_state, may_act
        self._loop = asyncio.get_running_loop()
        self._pages: dict[_Page, asyncio.Task[None]] = {}
        console_state.watch(partial(self._on_loop, self._changed))
        self._loop.run_in_executor(None, console_state.finder.find, "hello")  # builds the index ahead of the wizard

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/{secret}/socket", self._talk), web.get("/{secret}/pictures", self._send_pictures)]

    async def close(self) -> None:
        """Each page is told that this is the end, and so does not take it for a broken link."""
        self._console_state.update(closed=True)
        if self._pages:
            await asyncio.wait(self._pages.values(), timeout=FAREWELL_SECONDS)

    def _on_loop(self, call: Callable[..., None], *arguments: object) -> None:
        with suppress(RuntimeError):  # the study may outlive its console
            self._loop.call_soon_threadsafe(call, *arguments)

    def _changed(self) -> None:
        for page in self._pages:
            page.changed.set()

    async def _talk(self, request: web.Request) -> web.WebSocketResponse:
        async with _opened(request) as socket:
            page = _Page(socket, self._may_act(request))
            self._pages[page] = asyncio.create_task(self._tell(page))
            try:
                async for message in socket:
                    if message.type is WSMsgType.TEXT:
                        await self._read(page, message.data)
            finally:
                self._pages.pop(page).cancel()
        return socket

    async def _tell(self, page: _Page) -> None:
        """Sends the newest snapshot, and repeats it while nothing changes, so that silence means a lost connection."""
        with suppress(ConnectionError):
            while True:
                page.changed.clear()
                snapshot, receipts, page.receipts = self._console_state.snapshot, page.receipts, []
                await page.socket.send_json(
                    {"snapshot": asdict(snapshot), "receipts": receipts, "now": time.monotonic(), "acting": page.acting}
                )
                if snapshot.closed:
                    return
                with suppress(TimeoutError):
                    await asyncio.wait_for(page.changed.wait(), HEARTBEAT_SECONDS)

    async def _read(self, page: _Page, raw: str) -> None:
        """It does not wait for a command to be stored, so that a full disk holds up no answer."""
        message: dict[str, Any] = {}
        try:
            message = read_message(raw)
            if not page.acting:
                raise Refused("Observers cannot act.")
            if message.get("do") == "find":
                found = await asyncio.to_thread(self._console_state.finder.find, message["text"])
                await page.socket.send_json({"found": list(map(asdict, found))})
            else:
                command = await self._resolved(validated(message, Command))
                self._console_state.inbox.submit(command).add_done_callback(partial(self._settled, page, command.id))
        except ValueError as error:
            _give(page, message.get("id"), Refused(str(error)).receipt)
        except Refused as refusal:
            _give(page, message.get("id"), refusal.receipt)

    async def _resolved(self, command: Command) -> Command:
        if command.do != "answer_best":
            return command
        if not (found := await asyncio.to_thread(self._console_state.finder.find, command.text)):
            raise Refused("No phrase matches. Shift+Enter sends it as a new one.", again=True)
        return command.changed(do="answer", text=found[0].text)

    def _settled(self, page: _Page, id: str, receipt: Future[Receipt]) -> None:
        self._on_loop(_give, page, id, receipt.result())

    async def _send_pictures(self, request: web.Request) -> web.WebSocketResponse:
        """The page asks for each round, so a slow link skips pictures and never falls behind."""
        sent: dict[str, bytes] = {}
        async with _opened(request) as socket:
            async for _ in socket:
                for number, name in enumerate(PICTURES):
                    if (jpeg := self._console_state.picture(name)) and jpeg is not sent.get(name):
                        sent[name] = jpeg
                        await socket.send_bytes(bytes([number]) + jpeg)
                await socket.send_str("done")
        return socket


def _give(page: _Page, id: object, receipt: Receipt) -> None:
    page.receipts.append({"id": id if isinstance(id, str) else None, **asdict(receipt)})
    page.changed.set()


@asynccontextmanager
async def _opened(request: web.Request) -> AsyncIterator[web.WebSocketResponse]:
    socket = web.WebSocketResponse(max_msg_size=MAX_BYTES, compress=False, heartbeat=30, timeout=0.5)
    await socket.prepare(request)
    with suppress(ConnectionError):
        yield socket
