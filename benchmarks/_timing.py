import re
import time
from collections.abc import Callable
from pathlib import Path


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def peak_megabytes(process: int | str = "self") -> float:
    """Linux only. getrusage would count the parent's peak too."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) * 1024 / 1e6


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def show(what: str, value: float, unit: str, target: str = "") -> None:
    print(f"  {what:<68}{rounded(value):>9} {unit:<4}{f'  (target: {target})' if target else ''}", flush=True)
