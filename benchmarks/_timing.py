import time
from collections.abc import Callable


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def show(what: str, value: float, unit: str, target: str = "") -> None:
    print(f"  {what:<68}{value:>9.3g} {unit:<4}{f'  (target: {target})' if target else ''}", flush=True)
