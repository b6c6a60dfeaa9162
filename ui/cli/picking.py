"""From a command's arguments to the takes that they pick."""

from collections.abc import Sequence
from pathlib import Path

from calibration import CalibrationError
from calibration.corpus.selection import Selection, named
from calibration.corpus.store import Record, TakeStore
from device.takes import Take
from ui.cli import inputs


def store() -> TakeStore:
    return TakeStore(inputs.profile().takes)


def numbered(data: Sequence[Path]) -> dict[int, Take]:
    """The profile's takes by id, or those of the tables by their place."""
    own = {} if data else store().takes()
    return own or dict(enumerate(inputs.takes(data), start=1))


def records(keys: Sequence[str], selection: Selection, deleted: bool = False) -> list[Record]:
    if not keys and not selection:
        raise CalibrationError("say which takes: give their ids, or --sign, --signer or --session")
    kind, found = "deleted take" if deleted else "take", store().records(deleted)
    if not (chosen := [record for record in (named(found, keys, kind) if keys else found) if record in selection]):
        raise CalibrationError(f"no {kind} matches")
    return chosen


def one(key: str, table: Path | None, selection: Selection) -> Take:
    if table:
        found = [take for take in inputs.takes([table]) if take.name == key and take in selection]
    else:
        chosen = named([record for record in store().records() if record in selection], [key])
        found = list(store().takes([chosen[0].id]).values())
    if len(found) > 1:
        raise CalibrationError(f"{len(found)} takes are named {key}: add --signer or --session")
    if not found or not len(found[0].frames):
        raise CalibrationError(f"take {key} has no frames" if found else f"there is no take {key} in {table}")
    return found[0]
