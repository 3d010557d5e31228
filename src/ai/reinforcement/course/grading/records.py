"""What an output folder remembers of each student, so that a regrade changes only those given."""

import json
import re
import secrets
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from unicodedata import normalize

import dacite

from ai.reinforcement._support.spreadsheets import as_number, read_rows
from ai.reinforcement._support.writing import write_file
from ai.reinforcement.course.checking.report import Kind, Report
from ai.reinforcement.course.grading.downloads import Student
from ai.reinforcement.course.grading.marks import EXTRA, MARKS
from ai.reinforcement.course.grading.scoring import Result

GRADES, TALLY, NOTES, ANSWERS = "grades.csv", "mistakes.csv", "notes.csv", "answers.md"
CANVAS, MOODLE, PREVIOUS, RECORDS = "canvas.csv", "moodle.csv", "previous", ".records"
RESERVED = GRADES, TALLY, NOTES, ANSWERS, CANVAS, MOODLE, PREVIOUS, MARKS

REPLACED = "The later submission counts, and not the one in the class's download."


@dataclass
class Record:
    student: Student
    results: dict[str, Result] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    reports: dict[str, Report] = field(default_factory=dict)
    """The key is a digest of all that went into the report."""
    row: dict[str, float] = field(default_factory=dict)
    """These are the points as last written in GRADES."""
    marks: str = ""
    """The instructor's, when the feedback was last written."""
    versions: list[str] = field(default_factory=list)
    """Digests of where each graded submission lay, and of its files. The last one counts."""

    def takes(self, work: str, origin: str, *, is_asked_for: bool) -> bool:
        """Return False for work that other work, from another place, has replaced since."""
        version = f"{origin} {work}"
        is_replaced = version in self.versions and not self.versions[-1].startswith(origin)
        if is_replaced and not is_asked_for and not self.versions[-1].endswith(work):
            self.notes = [*dict.fromkeys([*self.notes, REPLACED])]
            return False
        self.versions = [*(each for each in self.versions if each != version), version]
        return True

    def save(self, out: Path) -> None:
        write_file(out / RECORDS / f"{self.student.name}.json", json.dumps(asdict(self)).encode())


def read_records(out: Path) -> dict[str, Record]:
    """Return the records by name. The cells of GRADES win, because they may have been edited."""
    records = {}
    for path in sorted((out / RECORDS).glob("*.json")):
        try:
            record = _parsed(json.loads(path.read_bytes()))
        except (ValueError, TypeError, dacite.DaciteError):
            raise ValueError(
                f"{path} is damaged. Delete it, and grade that student again"
            ) from None
        records[record.student.name] = record
    if (out / GRADES).is_file():
        for line, row in read_rows(out / GRADES, "submission"):
            name = folder_name(row["submission"])
            if is_of_format_1 := name not in records:
                records[name] = _of_format_1(out, name)
            for column, cell in row.items():
                if column not in ("submission", "total", "id", "late", EXTRA) and "." not in column:
                    if (
                        cell
                        and (points := as_number(cell)) is None
                        and column in records[name].results
                    ):
                        raise ValueError(f"{out / GRADES}, line {line}: {cell!r} is not a number")
                    if cell and points is not None and points != records[name].row.get(column):
                        _adopt(records[name], column, points, is_edited=not is_of_format_1)
    return records


def _parsed(data: Any) -> Record:
    """The reports only save time on a regrade. Those of another release are made again."""
    config = dacite.Config(cast=[Kind])
    try:
        return dacite.from_dict(Record, data, config)
    except dacite.DaciteError:
        return dacite.from_dict(Record, {**data, "reports": {}}, config)


def _adopt(record: Record, exercise: str, points: float, *, is_edited: bool) -> None:
    result = record.results.setdefault(exercise, Result(points, 1))
    if is_edited and exercise in record.row:
        result.how = "Your instructor has set these points."
        result.note = f"the points were edited in {GRADES}. A regrade of this student would undo "
        result.note += f"that: put them in {MARKS}."
    if not is_edited or exercise in record.row:
        result.points = points


def _of_format_1(out: Path, name: str) -> Record:
    """That format has no records, but all of them can be read in its reports."""
    record = Record(Student(name))
    if (path := out / name / "results.json").is_file():
        for test in json.loads(path.read_bytes())["tests"]:
            mistakes = re.findall(r"(?m)^Likely mistake: (.*)\.$", test["output"])
            labels = [] if test["status"] == "passed" else mistakes or ["(failed)"]
            record.results[test["name"]] = Result(
                test["score"], test["max_score"], "", test["output"], labels
            )
    if (out / NOTES).is_file():
        notes = (row for _, row in read_rows(out / NOTES, "submission", "note"))
        record.notes = [row["note"] for row in notes if folder_name(row["submission"]) == name]
    return record


def seed_of(out: Path, wanted: int | None) -> int:
    """Return the seed of the fresh cases. It is kept, so that a regrade meets the same ones."""
    path = out / RECORDS / "seed.txt"
    if wanted is not None or not path.is_file():
        write_file(path, str(secrets.randbelow(10**9) if wanted is None else wanted).encode())
    return int(path.read_text("utf-8"))


def name_apart(students: Iterable[Student], records: dict[str, Record]) -> None:
    """Give each the name that they had before, or else one that nobody else has."""
    known = {
        (r.student.platform, r.student.id): name for name, r in records.items() if r.student.id
    }
    by_case = {name.casefold(): record.student for name, record in records.items()}
    taken = {name.casefold() for name in RESERVED}
    for student in students:
        name = known.get((student.platform, student.id)) or folder_name(student.name)
        other = by_case.get(name.casefold(), student)
        if name.casefold() in taken or "" != other.id != student.id != "":
            name = folder_name(f"{name}_{student.id}")
        elif other is not student:
            name, student.platform = other.name, student.platform or other.platform
            student.id = student.id or other.id
            student.is_late = other.is_late if student.is_late is None else student.is_late
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        student.name = name


def folder_name(name: str) -> str:
    """Return a name that every system accepts, Windows included."""
    name = re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*\ud800-\udfff]', "_", normalize("NFC", name))
    name = name[:100].strip(". ") or "_"
    return re.sub(r"(?i)^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", r"\1_", name)
