import asyncio
import hashlib
import http.client
import json
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import aiohttp
import psutil
import pytest

from device.data.errors import HandsayError
from handsay.study.commands import Receipt
from handsay.study.console.review import Review
from handsay.study.console.server import Console
from handsay.study.console_state import ConsoleState
from handsay.study.record import Event, Picture, Record
from phrasebook.book import Phrase, book_of

PAGES = ["", "review", "console.js", "style.css", "records", "records/P1", "records/P1/1", "records/P1/hat/1.5"]
PAGES += ["records/P1/1/suggestions"]
AIM = {"participant": "P1", "stage": "task", "task": "t", "turn": 1, "take": 1, "at": 0}
NO_RECORDS = Review(list, dict)
SOCKETS = ["socket", "pictures"]
ELSEWHERE = "http://localhost:1"  # only ever a header's value


@pytest.fixture
def commands():
    return []


@pytest.fixture
def record(tmp_path):
    record = Record(tmp_path / "P1")
    record.append(Event(1, "started", {"turn": 1, "task": "t", "condition": "c"}), Picture(1.5, "hat", b"jpeg"))
    return record


@pytest.fixture
def console(commands, record):
    console_state = ConsoleState(book_of([Phrase("Hello.", (("HELLO",),))]))
    with ThreadPoolExecutor(1) as desk, Console(console_state, Review(lambda: [record], lambda *_: {})) as console:

        def serve():
            for command, receipt in console_state.inbox.take():
                commands.append(command)
                receipt.set_result(Receipt("stored", command.text))

        console_state.inbox.open(lambda: desk.submit(serve))
        yield console


def fetch(url, body=None, **headers):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection("127.0.0.1", parts.port)
    try:
        connection.request("POST" if body else "GET", parts.path, body, headers)
        response = connection.getresponse()
        return response.status, response.read(), response.headers
    finally:
        connection.close()


def talk(url, *messages, **options):
    """The outcomes, with None for a socket that was closed instead."""

    async def reply_to(message, link):
        await link.send_str(message if isinstance(message, str) else json.dumps(message))
        async for received in link:
            if receipts := received.json()["receipts"]:
                return receipts[0]["outcome"]
        return None

    async def session():
        async with aiohttp.ClientSession() as client, client.ws_connect(url, **options) as link:
            return [await reply_to(message, link) for message in messages]

    return asyncio.run(session())


def strangers(console):
    root, secret, _ = console.url.rsplit("/", 2)
    return [f"{root}/", *(f"{root}/{wrong}/" for wrong in (secret[:-1], secret + "x", secret.swapcase(), "%C3%A9"))]


def test_pages_need_the_secret_the_origin_and_the_host(console):
    for name in PAGES:
        assert fetch(console.url + name)[0] == fetch(console.observer_url + name)[0] == 200
        for address in strangers(console):
            assert fetch(address + name)[:2] == (403, b"")
        for header in ({"Origin": ELSEWHERE}, {"Origin": "null"}, {"Host": "rebound.invalid"}):
            assert fetch(console.url + name, **header)[:2] == (403, b"")


@pytest.mark.parametrize("name", SOCKETS)
def test_sockets_need_the_secret_and_the_origin(console, name):
    talk(console.url + name, origin=console.url.rsplit("/", 2)[0])
    for address, origin in [*((each, None) for each in strangers(console)), (console.url, ELSEWHERE)]:
        with pytest.raises(aiohttp.WSServerHandshakeError) as refusal:
            talk(address + name, origin=origin)
        assert refusal.value.status == 403


def test_nothing_is_cached_referred_or_loaded_from_outside(console):
    for name in PAGES:
        headers = fetch(console.url + name)[2]
        assert (headers["Cache-Control"], headers["Referrer-Policy"]) == ("no-store", "no-referrer")
        assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")


def test_an_observer_cannot_act(console, commands, record):
    tries = [
        {"id": do, "do": do, "text": "Hello."} | AIM for do in ("answer", "answer_best", "gloss", "mark", "end_task")
    ]
    assert set(talk(console.observer_url + "socket", *tries)) == {"refused"}
    assert fetch(console.observer_url + "records/P1/1", '{"text": "HELLO"}')[0] == 403
    assert (commands, len(record.events())) == ([], 1)
    talk(console.url + "socket", *tries)
    assert [command.do for command in commands] == ["answer", "answer", "gloss", "mark", "end_task"]


def test_bad_messages_are_refused_and_the_socket_goes_on(console, commands):
    mark = {"id": "a", "do": "mark"} | AIM
    faults = [{"do": "speak"}, {"do": []}, {"take": "1"}, {"text": 1}, {"id": ""}, {"id": []}, {"turn": None}]
    bad = ["{", "[]", "[" * 3000, {"do": "mark"}, *(mark | fault for fault in faults)]
    *refusals, _, too_big = talk(
        console.url + "socket",
        *bad,
        mark | {"text": "x" * 999},
        mark | {"text": "a\0\n\ud800b"},
        "x" * 9999,
    )
    assert set(refusals) == {"refused"}
    assert ([command.text for command in commands], too_big) == (["a b"], None)


def test_bad_corrections_change_nothing(console, record):
    seen = {"id": "a", "signer": json.loads(fetch(f"{console.url}records/P1")[1])["signer"], "was": "", "text": "HELLO"}
    good, namesake, stale = (json.dumps(seen | fault) for fault in ({}, {"signer": "other"}, {"was": "OLD"}))
    tries = [("P2/1", good), ("P1/2", good), ("P1/1", "{"), ("P1/1", "x" * 9999), ("P1/1", namesake), ("P1/1", stale)]
    assert [fetch(f"{console.url}records/{path}", body)[0] for path, body in tries] == [404, 404, 400, 413, 404, 409]
    assert len(record.events()) == 1


def test_a_malformed_request_leaves_the_terminal_alone():
    script = """if True:
        import socket, urllib.parse
        from handsay.study.console.server import Console
        with Console(None) as console:
            link = socket.create_connection(("127.0.0.1", urllib.parse.urlsplit(console.url).port))
            link.sendall(b"GET / HTTP/1.1\\r\\nno colon\\r\\n\\r\\n")
            assert b" 400 " in link.recv(99)
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)  # pytest would catch the log
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_it_listens_on_loopback_and_a_busy_port_is_explained(console):
    port = urlsplit(console.url).port
    assert {each.laddr.ip for each in psutil.Process().net_connections() if each.laddr.port == port} == {"127.0.0.1"}
    with pytest.raises(HandsayError, match=f"port {port}: .*in use"):
        Console(None, NO_RECORDS, port)


def test_on_the_network_it_speaks_only_tls_with_the_stated_certificate():
    with Console(None, NO_RECORDS, lan=True) as console:
        parts = urlsplit(console.url)
        certificate = ssl.PEM_cert_to_DER_cert(ssl.get_server_certificate(("127.0.0.1", parts.port)))
        digest = hashlib.sha256(certificate).digest()
        assert (parts.scheme, digest) == ("https", bytes.fromhex(console.fingerprint.replace(":", "")))

        async def status(path):
            url = f"https://127.0.0.1:{parts.port}{path}"
            async with aiohttp.ClientSession() as client, client.get(url, ssl=aiohttp.Fingerprint(digest)) as reply:
                return reply.status

        assert [asyncio.run(status(path)) for path in (parts.path, "/")] == [200, 403]
        with pytest.raises((ConnectionError, http.client.HTTPException)):
            fetch(console.url)
