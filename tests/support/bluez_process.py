"""The fake BlueZ's process: starts the private bus, and obeys the test until the pipe closes."""

import asyncio
import subprocess
import sys
from multiprocessing.connection import Connection
from pathlib import Path

from dbus_fast.aio import MessageBus

from tests.support.bluez_service import Bluez

# With no service folders, this bus can start nothing of the machine's.
CONFIG = """<busconfig>
  <listen>unix:path={folder}/bus</listen>
  <auth>EXTERNAL</auth>
  <policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
</busconfig>"""


async def serve(address, pipe):
    bluez = Bluez(await MessageBus(address, negotiate_unix_fd=True).connect())
    await bluez.start()
    pipe.send(address)
    readable = asyncio.Event()
    asyncio.get_running_loop().add_reader(pipe.fileno(), readable.set)
    while True:
        await readable.wait()
        readable.clear()
        if not pipe.poll():
            continue
        try:
            device, method, arguments, wait = pipe.recv()
        except (EOFError, ConnectionError):
            return
        target = bluez.devices[device] if device else bluez
        if method in ("get", "set"):
            result = (getattr if method == "get" else setattr)(target, *arguments)
        else:
            result = getattr(target, method)(*arguments)
        await bluez.settle()
        if wait:
            pipe.send(result)


def main(program, folder, descriptor):
    config = Path(folder, "bus.conf")
    config.write_text(CONFIG.format(folder=folder))
    command = [program, f"--config-file={config}", "--nofork", "--nosyslog", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as daemon:
        try:
            # Given no address, dbus-fast would turn to a bus of the machine's.
            address = daemon.stdout.readline().strip() or sys.exit(daemon.stderr.read())
            asyncio.run(serve(address, Connection(int(descriptor))))
        finally:
            daemon.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
