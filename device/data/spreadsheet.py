"""Finds the table in a file that a person or a spreadsheet saved. Phrasebooks and takes tables both come this way."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from device.data.errors import HandsayError

SEPARATORS = ",;\t|"
MAX_LINES_ABOVE_HEADER = 50
MAX_HEADER_LENGTH = 200_000
MAX_COLUMNS = 2000
# A spreadsheet would run a cell that starts like a formula. A leading apostrophe keeps it text.
FORMULA = r"('*[=+\-@])"
GUARD = re.compile(f"^'(?={FORMULA})")


def as_text(cell: str) -> str:
    return f"'{cell}" if re.match(FORMULA, cell) else cell


def sheet_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads accents


@dataclass(frozen=True)
class Sheet:
    path: Path
    separator: str
    columns: list[str]  # trimmed, in lower case
    lines: list[str]  # those below the header
    first_line: int  # the number of lines[0] in the file

    def error(self, line: int, problem: str) -> HandsayError:
        return HandsayError(f"{self.path}, line {line}: {problem}")

    def filled_rows(self) -> int:
        """How many rows are not blank, or 0 if the quotes do not pair up."""
        with suppress(csv.Error):
            return sum(bool("".join(row).strip()) for row in csv.reader(self.lines, delimiter=self.separator))
        return 0

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row that is not blank, with its line number. Cells are trimmed, and absent ones are empty."""
        reader = csv.reader((f"{line}\n" for line in self.lines), delimiter=self.separator, strict=True)
        line, absent = self.first_line, dict.fromkeys(self.columns, "")
        try:
            for row in reader:
                cells = list(map(_cleaned, row)) if any(row) else []
                if any(cells[len(self.columns) :]):
                    hint = f'put "quotes" around a cell that holds a {self.separator!r}'
                    raise self.error(line, f"more cells than the header has columns; {hint}")
                if any(cells) and [cell.lower() for cell in cells] != self.columns:
                    yield line, absent | dict(zip(self.columns, cells, strict=False))
                line = self.first_line + reader.line_num
        except csv.Error as error:
            raise self.error(line, f"the quotes do not pair up ({error})") from None


def _cleaned(cell: str) -> str:
    """Fixed-width exports pad with NULs, which no font can draw."""
    return GUARD.sub("", " ".join(cell.replace("\0", " ").split()))


def named_twice(columns: Iterable[str]) -> str:
    """The first name that two columns have, if any."""
    return next((name for name, count in Counter(columns).items() if name and count > 1), "")


def check_column_count(path: Path, count: int) -> None:
    if count > MAX_COLUMNS:
        raise HandsayError(f"{path} has {count:,} columns, over the limit of {MAX_COLUMNS:,}")


def find_sheet(path: Path, lines: list[str], required: Collection[str]) -> Sheet:
    """The header is the first line that names all the required columns, under any separator."""
    fewest_missing = list(required)
    for number, line in enumerate(lines[:MAX_LINES_ABOVE_HEADER], start=1):
        if len(line) > MAX_HEADER_LENGTH:
            raise HandsayError(f"{path}, line {number}: it is over the limit of {MAX_HEADER_LENGTH:,} characters")
        for separator in SEPARATORS:
            columns = [cell.strip().strip('"').strip().lower() for cell in line.split(separator)]
            missing = [name for name in required if name not in columns]
            if not missing:
                sheet = Sheet(path, separator, columns, lines[number:], number + 1)
                if twice := named_twice(columns):
                    raise sheet.error(number, f"there are two columns named {twice}")
                check_column_count(path, sum(map(bool, columns)))
                return sheet
            fewest_missing = min(fewest_missing, missing, key=len)
    if not any(line.strip() for line in lines):
        raise HandsayError(f"{path} is empty")
    raise HandsayError(
        f"{path} has no column named {' or '.join(fewest_missing)}: its header must name {', '.join(required)}"
    )
