"""Tell what kind of problem a text file holds."""

import re
from pathlib import Path

from ai.reinforcement._support.spreadsheets import SEPARATORS, TITLE_LINES
from ai.reinforcement.tabular_mdp import check_size

MAX_BYTES = 1_000_000_000
ACCEPTED = (
    "A problem file is a drawn grid, a FrozenLake map, a CSV or TSV file with the columns state, "
    "action, next_state, probability and reward, or Python, as file.py:NAME."
)
BY_FIRST_BYTES = {
    b"PK\x03\x04": "a zip archive, such as an Excel workbook or a NumPy .npz file",
    b"\xd0\xcf\x11\xe0": "an old Excel workbook",
    b"\x93NUMPY": "a NumPy array",
    b"MATLAB": "a MATLAB file",
    b"\x80": "a pickle",
    b"%PDF": "a PDF file",
    b"\x89PNG": "a picture",
    b"\xff\xd8": "a picture",
    b"\x1f\x8b": "a compressed file",
}
BY_TEXT = {
    r"\A\s*\Z": "an empty file",
    r"\A\s*[\[{]": "JSON, or a Python list",
    r"\A\s*<": "XML or HTML",
    r"(?m)^(import|from|def|class) ": "Python, but its name does not end in .py",
    rf"(?m)^([^\n{SEPARATORS}=]+[{SEPARATORS}]){{2}}.*\w": "a table with no header that we know",
    r"(?m)^[\w -]+:( |$)": "YAML, or a list of settings",
}


def refuse_unreadable(path: Path) -> None:
    if (size := path.stat().st_size) > MAX_BYTES:
        raise ValueError(f"{path} has {size:,} bytes, and the limit is {MAX_BYTES:,}")
    with path.open("rb") as stream:
        start = stream.read(8)
    for magic, kind in BY_FIRST_BYTES.items():
        if start.startswith(magic):
            raise ValueError(f"{path} looks like {kind}. {ACCEPTED}")


def first_lines(text: str) -> str:
    return "\n".join(text[:100_000].splitlines()[:TITLE_LINES])


def lake_rows(text: str) -> list[str] | None:
    """Return the rows of a FrozenLake map, bare or as lists. No valid drawing has a bare F."""
    text = re.sub(r"\A\s*\w+\s*=\s*(?=[\[(])|//.*", "", text).upper()  # desc = [...]
    if "F" not in text or re.search(r"""[^SFHG\s,;"'()\[\]]""", text):
        return None
    check_size(sum(map(text.count, "SFHG")), "cells")
    lines = [line for line in re.split(r"[\n\])]", text) if re.search("[SFHG]", line)]
    rows: list[str] = []
    for line in lines:
        # Spaces separate rows only if the whole map is on one line.
        words = re.findall("[SFHG]+", "".join(line.split()) if len(lines) > 1 else line)
        rows += ["".join(words)] if max(map(len, words)) == 1 else words
    cells = "".join(rows)
    for number, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            raise ValueError(
                f"row {number} of this lake has {len(row)} cells, and not {len(rows[0])}"
            )
    if "S" not in cells:
        raise ValueError("this lake has no start: mark one cell S")
    if len(rows) == 1 and "G" in cells and not re.search("S[SF]*G|G[SF]*S", cells):
        raise ValueError(
            f"this lake is one row of {len(cells)} cells, in which a hole blocks the way. Put each "
            "row of the map on its own line"
        )
    return rows


def why_not_a_drawing(path: Path, text: str, fault: ValueError) -> str:
    for pattern, kind in BY_TEXT.items():
        if re.search(pattern, re.sub("//.*", "", first_lines(text))):
            return f"{path} looks like {kind}. {ACCEPTED}"
    if "unknown character" in str(fault):
        return f"{fault}.\nIt was read as a drawn grid. {ACCEPTED}"
    return str(fault)
