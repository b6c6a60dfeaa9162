"""A sheet of sensor readings as columns, with every fault traced to its line."""

import csv
from collections.abc import Collection, Sequence

import polars as pl

from calibration import CalibrationError
from phrasebook.spreadsheet import Sheet

LINE = "line in the file"
NO_READING = ["nan", "na", "n/a", "#n/a", "null", "none", "-"]
SUMMARY_ROWS = ("total", "sum", "average", "mean")  # a last row that a spreadsheet added
MAX_COLUMNS = 2000
MAX_READING = 1e15


def read_cells(sheet: Sheet) -> pl.DataFrame:
    """Trimmed text under each named column, null where empty, and the LINE of each row. Blank rows are dropped."""
    width = len(sheet.columns)
    if width > MAX_COLUMNS:
        raise CalibrationError(f"{sheet.path} has {width:,} columns, over the limit of {MAX_COLUMNS:,}")
    named_width = max(column for column, name in enumerate(sheet.columns) if name) + 1
    kept, numbers = [sheet.separator.join(map(str, range(width)))], []
    for number, line in enumerate(sheet.lines, start=sheet.first_line):
        if line.count(sheet.separator) != width - 1 or '"' in line:
            if not line.strip(f'{sheet.separator} \t"\x1a') or line.startswith("#"):
                continue
            _check_width(sheet, number, line, named_width)
        kept.append(line)
        numbers.append(number)
    try:
        cells = pl.read_csv(
            "\n".join(kept).encode(), separator=sheet.separator, infer_schema=False, truncate_ragged_lines=True
        )
    except pl.exceptions.PolarsError as error:
        raise CalibrationError(f"{sheet.path} is not valid CSV: {str(error).splitlines()[0]}") from None
    if len(cells) != len(numbers):
        raise CalibrationError(f"{sheet.path} is not valid CSV: its quotes do not pair up")
    names = {str(column): name for column, name in enumerate(sheet.columns) if name}
    trimmed = pl.all().str.strip_chars()
    cells = cells.select(*names).select(pl.when(trimmed != "").then(trimmed))
    blank = pl.all_horizontal(pl.col(*names).is_null())
    repeated_header = pl.all_horizontal(
        pl.col(key).str.to_lowercase().eq_missing(names[key]) for key in list(names)[:2]
    )
    cells = cells.with_columns(pl.Series(LINE, numbers, pl.Int64)).filter(~blank & ~repeated_header).rename(names)
    first_cells = [(cell or "").lower() for cell in cells[-2:, 0]]
    return cells[:-1] if len(set(first_cells)) == 2 and first_cells[-1] in SUMMARY_ROWS else cells


def read_numbers(sheet: Sheet, cells: pl.DataFrame, names: Sequence[str], required: Collection[str]) -> pl.DataFrame:
    """Those columns as floats, with NaN for no reading. One that holds only words is a note, and is left out."""
    texts = pl.DataFrame([cells[name] for name in names])
    numbers = texts.cast(pl.Float64, strict=False)
    if numbers.null_count().row(0) != texts.null_count().row(0):
        texts = texts.select(pl.when(~pl.all().str.to_lowercase().is_in(NO_READING)).then(pl.all()))
        numbers = _with_decimal_points(sheet, cells[LINE], texts).cast(pl.Float64, strict=False)
    columns = []
    for text, number in zip(texts, numbers, strict=True):
        if text.name not in required and number.count() == 0 < text.count():
            continue
        bad = (text.is_not_null() & number.is_null()) | (number.fill_nan(None).abs() > MAX_READING).fill_null(False)
        if text.name in required:
            bad |= number.fill_nan(None).is_null()
        if bad.any():
            row = bad.arg_true()[0]
            found = f"{text[row][:30]!r}, which is not a usable number" if text[row] else "empty"
            raise sheet.error(cells[LINE][row], f"{text.name} is {found}")
        columns.append(number.fill_null(float("nan")))
    return pl.DataFrame(columns)


def _check_width(sheet: Sheet, number: int, line: str, named_width: int) -> None:
    try:
        row = next(csv.reader([line], delimiter=sheet.separator))
    except csv.Error as error:
        raise sheet.error(number, f"this is not CSV ({error})") from None
    if len(row) < named_width or any(cell.strip() for cell in row[len(sheet.columns) :]):
        raise sheet.error(number, f"the row has {len(row)} cells, but the header has {named_width}")


def _with_decimal_points(sheet: Sheet, lines: pl.Series, texts: pl.DataFrame) -> pl.DataFrame:
    """Commas are decimal commas, unless they might be grouping thousands."""
    texts = texts.select(pl.all().str.replace("\N{MINUS SIGN}", "-", literal=True))

    def first(pattern: str) -> tuple[int, str] | None:
        for text in texts:
            if len(rows := text.str.contains(pattern).arg_true()):
                return lines[rows[0]], text[rows[0]]
        return None

    if comma := first(r"^[-+]?\d*,\d+([eE][-+]?\d+)?$"):
        surely_decimal = sheet.separator == ";" or first(r"^[-+]?((0|\d{4,})?,\d+|\d+,(\d{1,2}|\d{4,}))$")
        if first(r"^[-+]?\d*\.\d+$") or not surely_decimal:
            problem = f"the comma in {comma[1]} could mark decimals or thousands"
            raise sheet.error(comma[0], f"{problem}; save the numbers with one decimal mark and no grouping")
    return texts.select(pl.all().str.replace(",", ".", literal=True))
