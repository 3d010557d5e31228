"""CSV files that a spreadsheet opens, and may have saved."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from ai.reinforcement._support.text import printable

SEPARATORS = ",;\t|"
TITLE_LINES = 30  # that may come before the header
UNCLOSED_QUOTE = 'a cell begins with a " that is not closed, so it would hide the rows below it'


class Sheet(NamedTuple):
    header: list[str]
    cells: list[str]
    """Row after row, each as wide as the header. A million lists would be slow to keep."""
    lines: list[int]
    """The number of each row's line."""
    separator: str
    widths: set[int]
    """How many cells the rows had in the file."""

    def column(self, place: int) -> list[str]:
        return self.cells[place :: len(self.header)]


def as_csv(
    rows: Iterable[Sequence[object]], encoding: str = "utf-8-sig", separator: str = ","
) -> bytes:
    """Excel needs the byte order mark to read accents."""
    writer = csv.writer(text := StringIO(), delimiter=separator)
    writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode(encoding)


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"not UTF-8 text ({error}); save it as UTF-8") from None


def read_sheet(text: str, is_header: Callable[[list[str]], bool]) -> Sheet | None:
    """Return what lies below the first line that is a header, with any of the SEPARATORS."""
    stream = StringIO(text)
    for first, line in zip(range(1, TITLE_LINES + 1), iter(stream.readline, ""), strict=False):
        for separator in (mark for mark in SEPARATORS if mark in line[:10_000]):
            cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
            if is_header(header := [cell.strip().lower() for cell in cells]):
                return _below(Sheet(header, [], [], separator, set()), cells, stream, first)
    return None


def _below(sheet: Sheet, header: list[str], stream: StringIO, first: int) -> Sheet:
    reader = csv.reader(stream, delimiter=sheet.separator, skipinitialspace=True)
    width, line = len(header), first + 1
    try:
        for row in reader:
            last_line = first + reader.line_num
            if last_line > line and _swallows_a_row(row, sheet.separator):
                raise ValueError(f"line {line}: {UNCLOSED_QUOTE}")
            if len(row) > width and "".join(row[width:]).strip():
                raise ValueError(
                    f"line {line}: there are more cells than columns. Put quotes around a cell "
                    f"that has a {sheet.separator!r} in it"
                )
            if "".join(row).strip() and row != header:
                sheet.cells.extend(row if len(row) == width else (row + [""] * width)[:width])
                sheet.lines.append(line)
                sheet.widths.add(len(row))
            line = last_line + 1
    except csv.Error as error:
        problem = UNCLOSED_QUOTE if "field limit" in str(error) else error
        raise ValueError(f"line {line}: {problem}") from None
    return sheet


def _swallows_a_row(row: list[str], separator: str) -> bool:
    """A cell may have several lines. But if one of them looks like a row, a quote is missing."""
    nb_others = sum(bool(cell.strip()) for cell in row) - 1
    later_lines = (line for cell in row for line in cell.splitlines()[1:])
    return any(line.count(separator) >= max(min(nb_others - 1, 4), 1) for line in later_lines)


def read_rows(path: Path, *columns: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Return each row with its line number, from below the first line that names all
    those columns.
    """
    try:
        sheet = read_sheet(text := read_text(path), set(columns).issubset)
        if sheet is None and text.strip():
            raise ValueError(f"no header row has the columns {', '.join(columns)}")
        for twice in (name for name in columns if sheet and sheet.header.count(name) > 1):
            raise ValueError(f"there are two columns {twice!r}")
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    if sheet is not None:
        rows = zip(*map(sheet.column, range(len(sheet.header))), strict=True)
        for line, row in zip(sheet.lines, rows, strict=True):
            yield line, dict(zip(sheet.header, map(as_text, row), strict=True))


def as_text(cell: str) -> str:
    """Remove the apostrophe that kept the cell from being taken for a formula."""
    return re.sub(r"^'(?=\s*[=+@-])", "", cell.strip())


def as_number(cell: str) -> float | None:
    """Read a number that has a decimal point or a decimal comma."""
    text = cell.strip().replace(",", ".").replace("\N{MINUS SIGN}", "-")
    return (
        float(text) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d\d?\d?)?", text) else None
    )


def _inert(cell: object) -> str:
    """A spreadsheet would run a text that begins like a formula."""
    if not isinstance(cell, str):
        return repr(cell).removesuffix(".0")
    return f"'{printable(cell)}" if cell.lstrip()[:1] in tuple("=+-@") else printable(cell)
