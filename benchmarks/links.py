"""How soon frames resume, and what a fast glove costs. The BLE link is the real bleak on a fake BlueZ."""

import time
from pathlib import Path

import psutil

from benchmarks._timing import show
from tests.support.commands import Headless
from tests.support.gloves import far_end

RATE_HZ, SECONDS, RETURNS = 1000, 10, 10
LINE = b"512,498,730,701,65\n"  # one notification
LONG_LINE = b"FLEX: 2559 2535 2288 2545 2315 | ACC: -1320 9072 13984 | GYRO: 421 -318 32 | GDP=528.573\n"


def main(folder: Path) -> None:
    for kind, line in (("serial", LONG_LINE), ("ble", LINE)):
        with far_end(kind, folder) as (end, source), Headless("monitor", "--glove", source) as session:
            session.expect("link", up=True)
            process, start = psutil.Process(session.process.pid), time.monotonic()
            process.cpu_percent()
            for sent in range(RATE_HZ * SECONDS):
                time.sleep(max(0, start + sent / RATE_HZ - time.monotonic()))
                end.write(line)
            show(f"{kind}: `handsay monitor` at 1,000 frames a second, of a core", process.cpu_percent(), "%", "10")
            session.expect("link", up=False)
            show(f"{kind}: frames lost", RATE_HZ * SECONDS - session.expect("monitor")["frames"], "", "0")
            waits = []
            for number in range(RETURNS):
                end.unplug()
                time.sleep(0.5 + 0.45 * number)
                end.plug()
                start = time.monotonic()
                session.expect("link", up=True)
                waits.append(time.monotonic() - start)
            show(f"{kind}: from the glove's return to reading it, the slowest of {RETURNS}", max(waits), "s", "2")
