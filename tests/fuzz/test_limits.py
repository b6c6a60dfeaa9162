"""An input past its limit is refused. A limit that would take long to reach is lowered."""

import gzip
import io
import zipfile
from pathlib import Path

import numpy as np
import pytest

from calibration.exchange.restore import restore
from calibration.exchange.sizing import read_within_limits
from calibration.exchange.tables import read_table
from calibration.profile import Profile
from device.data.errors import HandsayError
from device.data.text_files import read_bytes
from phrasebook.book import read_phrasebook
from tests.fuzz.readers import LOGS, REFUSALS, TABLE, zipped

HEADER = b"take,time,a\n"
PAUSES = b"time,a,b\n" + b"".join(b"%d,1,2\n" % (row % 3) for row in range(9))


def book(rows):
    return "\n".join(["text,signs", *rows]).encode()


def doubled(leaf):
    return b"public <0> = <1>;" + b"".join(b"<%d> = <%d> <%d>;" % (n, n + 1, n + 1) for n in range(1, 7)) + leaf


CASES = {
    "newlines": ("table", lambda: gzip.compress(HEADER + b"\n" * 2_000_000), "over 1,000,000 lines"),
    "tiny rows": ("log", lambda: gzip.compress(HEADER + b"t,0,1\r" * 1_100_000), "over 1,000,000 lines"),
    "long line": ("table", lambda: b"," * 300_000, "line 1: it is over the limit"),
    "columns": ("book", lambda: b"text,signs" + b"".join(b",%d" % n for n in range(2000)), "2,002 columns"),
    "columns of a large log": ("log", lambda: (b"1," * 2500 + b"\n") * 1100, "2,500 columns"),
    "takes of a large table": (
        "table",
        lambda: HEADER + b"".join(b"%020d,0,1\n" % n for n in range(210_000)),
        "200,000",
    ),
    "rows of a book": ("book", lambda: book(["Hi,A"] * 100_001), "too large: a book"),
    "ways of a phrase": ("book", lambda: book(f"Hi,[A] [B] [C] [D] [E] [F] S{n}" for n in range(20)), "by line 17"),
    "mistakes": ("book", lambda: book(["Hi,["] * 300), "line 2: .* at least 200 more"),
    "settings": ("settings", lambda: b" " * 2_000_001, "over 2,000,000 bytes"),
    "transcript": ("notes", lambda: b"\n" * 200_001, "over 200,000 lines"),
    "dotted key": ("study", lambda: b"a." * 50_000 + b"a = 1", "over 300 dots"),
    "deflated": ("model", lambda: zipped({"a.npy": bytes(11_000_000)}, zipfile.ZIP_DEFLATED), "too large"),
    "bzip2": ("habits", lambda: zipped({"a.npy": b"a"}, zipfile.ZIP_BZIP2), "unknown way"),
    "members": ("model", lambda: zipped({f"{n:01000}": b"" for n in range(1000)}), "too many files"),
}


@pytest.mark.parametrize("case", CASES)
def test_an_input_past_its_limit_is_refused(readers, case):
    name, make, message = CASES[case]
    with pytest.raises(REFUSALS, match=message):
        getattr(readers, name)(make())


@pytest.mark.parametrize(
    ("limit", "value", "name", "data", "message"),
    [
        ("calibration.exchange.sizing.MAX_TAKES", 1, "table", TABLE, "over 1 takes"),
        ("calibration.exchange.sizing.MAX_TAKES", 1, "log", LOGS[0], "over 1 takes"),
        ("calibration.exchange.sizing.MAX_TAKES", 2, "log", PAUSES, "over 2 takes"),
        ("phrasebook.book.MAX_WAYS", 7, "book", book(["A,[A] [B] C", "B,[A] [B] D"]), "by line 3"),
        ("recognizer.grammars.jsgf.MAX_LINKS", 3000, "grammar", doubled(b"<7> = PET" + b"|/0/A" * 99 + b";"), "large"),
        ("recognizer.model_file.MAX_DESCRIPTION_BYTES", 9, "description", b" " * 10, "description is over"),
        ("calibration.exchange.restore.MAX_INDEX_BYTES", 99, "backup", zipped(dict.fromkeys("abc", b"")), "too many"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_input_past_a_lowered_limit_is_refused(readers, monkeypatch, limit, value, name, data, message):
    monkeypatch.setattr(limit, value)
    with pytest.raises(REFUSALS, match=message):
        getattr(readers, name)(data)


@pytest.mark.parametrize("length", [10**14, 10**30])
def test_an_array_cannot_claim_more_than_it_holds(readers, length):
    header = {"descr": "<f8", "fortran_order": False, "shape": (length,)}
    np.lib.format.write_array_header_1_0(claim := io.BytesIO(), header)
    with pytest.raises(HandsayError, match="damaged"):
        readers.model(b"description.npy\n" + claim.getvalue())


def test_an_endless_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("device.data.text_files.MAX_PIPED_BYTES", 1000)
    with pytest.raises(REFUSALS, match="over 1,000 bytes"):
        read_table(Path("/dev/zero"))
    with pytest.raises(REFUSALS, match="not a regular file"):
        restore(Path("/dev/zero"), Profile(tmp_path / "restored"))


def test_a_cell_full_of_braces_is_refused(tmp_path):
    (tmp_path / "book.csv").write_bytes(book(["Hi," + "{" * 100_000]))
    with pytest.raises(REFUSALS, match="do not pair up"):
        read_phrasebook(tmp_path / "book.csv")


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr("device.data.text_files.CHUNK_BYTES", 50)
    monkeypatch.setattr("calibration.exchange.sizing.SOON_PARSED_BYTES", 0)


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
def test_an_overlong_take_is_refused_before_the_table_is_parsed(tmp_path, small_blocks, packed):
    rows = b"".join(b"long,%d,1\n" % second for second in range(0, 610, 2))
    (path := tmp_path / "takes.csv").write_bytes(packed(b"Monday\n" + HEADER + b"short,0,1\nshort,9,1\n" + rows))
    with pytest.raises(HandsayError, match="take long lasts over"):
        read_within_limits(path)
    assert read_within_limits(path, lambda _: False).endswith(rows)  # a log's clock may count milliseconds


def test_takes_of_one_name_by_several_signers_are_not_taken_for_a_long_one(tmp_path, small_blocks):
    rows = (f"t,{f's{time // 400}' * (time % 400 == 0)},{time},1" for time in range(0, 2000, 10))
    (tmp_path / "takes.csv").write_text("\n".join(["take,signer,time,a", *rows]))
    assert [take.frames.seconds for take in read_table(tmp_path / "takes.csv")] == [390] * 5


def test_a_gzip_file_is_refused_for_the_size_that_it_states(tmp_path):
    (path := tmp_path / "takes.csv.gz").write_bytes(gzip.compress(np.random.default_rng(0).bytes(100) * 20))
    with pytest.raises(HandsayError, match="claims over 1,000 bytes"):
        read_bytes(path, 1000)
