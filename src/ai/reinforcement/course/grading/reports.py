"""Write the grades for the instructor, for each student, and for Gradescope."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ai.reinforcement._support.text import printable
from ai.reinforcement.course.checking.report import Kind, Report
from ai.reinforcement.course.checking.wording import report_text

GRADES = "grades.csv"
TALLY = "mistakes.csv"
NOTES = "notes.csv"
NOT_THEIR_CODE = Kind.NOT_GRADED, Kind.COURSE_FAULT


@dataclass
class Grade:
    submission: str
    reports: list[Report] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def for_instructor(self) -> list[str]:
        """What deserves a look before the grade is trusted."""
        return self.notes + [
            report_text(report) for report in self.reports if report.kind in NOT_THEIR_CODE
        ]

    @property
    def total(self) -> float:
        return round(sum(report.score for report in self.reports), 2)


def tally(grades: Sequence[Grade]) -> list[tuple[str, str, int]]:
    """(exercise, mistake, students), commonest first. Other failures count under their kind."""
    counts = Counter(
        (report.name, label)
        for grade in grades
        for report in grade.reports
        if not report.passed
        for label in report.mistakes or [f"({report.kind})"]
    )
    return [(*key, count) for key, count in counts.most_common()]


def write_tables(grades: Sequence[Grade], out: Path) -> None:
    header = ["submission", *(report.name for report in grades[0].reports), "total"]
    rows = [
        [grade.submission, *(report.score for report in grade.reports), grade.total]
        for grade in grades
    ]
    _write_csv(out / GRADES, [header, *rows])
    _write_csv(out / TALLY, [("exercise", "mistake", "students"), *tally(grades)])
    notes = [(grade.submission, note) for grade in grades for note in grade.for_instructor]
    _write_csv(out / NOTES, [("submission", "note"), *notes])


def write_feedback(grade: Grade, out: Path) -> None:
    folder = out / grade.submission
    folder.mkdir(exist_ok=True)
    notes = printable("\n".join(grade.notes))
    title = re.sub(r"([\\`*_\[\]<>&#!|~$])", r"\\\1", " ".join(printable(grade.submission).split()))
    page = [f"# {title}", f"Total: {grade.total:g} / {len(grade.reports)}"]
    page += [_fenced(notes)] if notes else []
    for report in grade.reports:
        page.append(f"## {report.name}: {report.score:g} / 1")
        page.append("All the tests pass." if report.passed else _fenced(_details(report)))
    (folder / "feedback.md").write_text("\n\n".join(page) + "\n", encoding="utf-8")

    results = {
        "score": grade.total,
        "output": notes,
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": [
            {
                "name": report.name,
                "number": str(number),
                "score": report.score,
                "max_score": 1,
                "status": "passed" if report.passed else "failed",
                "output": "All the tests pass." if report.passed else _details(report),
            }
            for number, report in enumerate(grade.reports, start=1)
        ],
    }
    (folder / "results.json").write_text(json.dumps(results, indent=2) + "\n", encoding="utf-8")


def _details(report: Report) -> str:
    count = f"\n\n{report.nb_passed} of {report.nb_tests} tests pass." if report.nb_passed else ""
    return report_text(report) + count


def _fenced(text: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}text\n{text}\n{fence}"


def _write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    # Excel needs the byte order mark to read accents.
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream).writerows([_inert(cell) for cell in row] for row in rows)


def _inert(cell: object) -> str:
    """A spreadsheet would run a text that begins like a formula."""
    if not isinstance(cell, str):
        return f"{cell:g}"
    return f"'{printable(cell)}" if cell.lstrip()[:1] in tuple("=+-@") else printable(cell)
