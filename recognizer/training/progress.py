"""How training tells of its progress."""

from collections.abc import Callable, Iterable

Progress = Callable[[range], Iterable[int]]  # wraps each long loop, as tqdm does
