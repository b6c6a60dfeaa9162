"""The one rule for every output: never an input or a file of another kind, and what it replaces is kept beside it."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from calibration.outputs.kinds import Kind, kind_of
from calibration.outputs.register import Origin, digest_of, is_condemned, kept_copies, origin_of, register
from device.data.durable import sync, unused_name
from device.data.errors import HandsayError


@dataclass(frozen=True)
class Writer:
    """A command on a profile. `tell` is told where each earlier file is kept."""

    command: str
    profile: str
    tell: Callable[[str], None]

    def output(self, path: Path, kind: Kind, inputs: Iterable[Path | None] = ()) -> "Output":
        """Checks the name at once, so that a bad one is refused before the command's long work."""
        if not path.parent.is_dir():
            raise HandsayError(f"cannot write {path}: there is no folder {path.parent}")
        if path.exists() and any(each and each.exists() and path.samefile(each) for each in inputs):
            raise HandsayError(f"{path} is also an input: choose another name to write to")
        _check_kind(path, kind)
        return Output(path, kind, self)

    def wrote(self, path: Path) -> bool:
        """Whether this is what an earlier run left, untouched since."""
        return path.is_file() and origin_of(path.resolve()) == self.origin(digest_of(path))

    def origin(self, digest: bytes) -> Origin:
        return Origin(self.command, self.profile, digest)


@dataclass(frozen=True)
class Output:
    path: Path
    kind: Kind
    writer: Writer

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Gives a path to write to, whose file then takes the output's place. A failure leaves the earlier one."""
        target = self.path.resolve()
        try:
            with tempfile.TemporaryDirectory(prefix=".handsay-", dir=target.parent) as scratch:
                yield (new := Path(scratch) / self.path.name)
                if new.exists():
                    sync(new)
                    self._put_in_place(new, target)
        except OSError as error:  # a failed write does not say what was being written
            ours = not error.filename or ".handsay-" in str(error.filename)
            raise OSError(error.errno, error.strerror or str(error), self.path if ours else error.filename) from None

    def write(self, content: bytes) -> None:
        with self.writing() as path:
            path.write_bytes(content)

    def _put_in_place(self, new: Path, target: Path) -> None:
        _check_kind(self.path, self.kind)
        digest = digest_of(new)
        is_worth_keeping = target.exists() and target.stat().st_size and not is_condemned(target)
        if is_worth_keeping and (earlier := digest_of(target)) != digest:
            kept = _keep(target, earlier)
            self.writer.tell(f"The earlier {self.path} is kept beside it, as {kept.name}.")
        new.replace(target)
        sync(target.parent)
        register(target, self.writer.origin(digest))


def _keep(path: Path, digest: bytes) -> Path:
    """Renames it as a kept copy. That replaces an older copy only if both are unedited results of one command."""
    origin = origin_of(path)
    superseded = (
        copy.path
        for copy in kept_copies(path)
        if (copy.origin.command, copy.origin.profile) == (origin.command, origin.profile)
        and origin.digest == digest
        and copy.origin.digest == digest_of(copy.path)
    )
    kept = next(superseded, None) or unused_name(path, "kept")
    register(kept, origin, copy_of=path)
    return path.replace(kept)


def _check_kind(path: Path, kind: Kind) -> None:
    if path.exists() and not path.is_file():
        raise HandsayError(f"{path} is not a plain file: choose another name to write to")
    if path.exists() and path.stat().st_size and (found := kind_of(path)) is not kind:
        what = found.value if found else f"not {kind.value}, but some other file"
        raise HandsayError(f"{path} is {what}, which this would destroy: choose another name to write to")
