"""Write the reports for the instructor, for each student, and for the gradebooks."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from ai.reinforcement._support.spreadsheets import as_csv
from ai.reinforcement._support.text import printable
from ai.reinforcement._support.writing import write_file
from ai.reinforcement.course.grading import records as files
from ai.reinforcement.course.grading.likeness import fingerprint
from ai.reinforcement.course.grading.marks import COLUMNS, EXTRA, MARKS, Mark
from ai.reinforcement.course.grading.records import Record
from ai.reinforcement.course.grading.scoring import ALL_PASS, RULE
from ai.reinforcement.course.manifest import Course


@dataclass
class Grade:
    record: Record
    marks: Mapping[str, Mark]
    course: Course

    @property
    def name(self) -> str:
        return self.record.student.name

    @property
    def points(self) -> dict[str, float]:
        found = {name: result.points for name, result in self.record.results.items()}
        return found | {item: mark.points for item, mark in self.marks.items()}

    @property
    def total(self) -> float:
        return round(sum(self.points.values()), 4)

    @property
    def out_of(self) -> float:
        graded = (e for name, e in self.course.exercises.items() if name in self.record.results)
        for_answers = sum(e.question_points * len(e.questions) for e in graded)
        return for_answers + sum(result.out_of for result in self.record.results.values())

    @property
    def notes(self) -> list[str]:
        """Return what deserves a look before the grade is trusted."""
        results = self.record.results
        by_note = defaultdict(list)
        for name in (name for name in results if results[name].note):
            by_note[results[name].note].append(name)
        found = [f"{', '.join(by_note[note])}: {note}" for note in by_note]
        return self.record.notes + found + self.doubts

    @property
    def doubts(self) -> list[str]:
        """Points that do not fit the course as it now is."""
        found = []
        for item, points in self.points.items():
            exercise, result = self.course.exercises.get(item), self.record.results.get(item)
            if exercise and result and result.out_of != exercise.points:
                found.append(f"{item} is still out of {result.out_of:g}: grade this student again.")
            if 0 < (most := self.most_for(item)) < points:
                found.append(f"{item}: {MARKS} gives {points:g}, though it is out of {most:g}.")
        return found

    def most_for(self, item: str) -> float:
        exercise = self.course.exercises.get(item.partition(".")[0])
        if result := self.record.results.get(item):
            return result.out_of
        return (exercise.question_points if "." in item else exercise.points) if exercise else 0


def tally(grades: Sequence[Grade]) -> list[tuple[str, str, int]]:
    """(exercise, mistake, students), commonest first. Other failures count under their kind."""
    counts = Counter(
        (name, label)
        for grade in grades
        for name, result in grade.record.results.items()
        for label in result.labels
    )
    return [(*key, count) for key, count in counts.most_common()]


def likenesses(grades: Sequence[Grade], course: Course) -> list[tuple[str, str]]:
    """(student, note). These are for the instructor alone, and change no score."""
    alike = defaultdict(list)
    for grade in grades:
        for name, result in grade.record.results.items():
            alike[name, result.fingerprint].append(grade.name)
    exercises = (each for each in course.exercises.values() if each.correction_path)
    corrections = {(each.name, fingerprint(each, each.correction)) for each in exercises}
    found = defaultdict(list)
    for (exercise, key), students in alike.items():
        if key:
            for student in students:
                others = [other for other in students[:6] if other != student][:5]
                whose = ", ".join(others)
                if len(students) > 6:
                    whose += " and others"
                if (exercise, key) in corrections or others:
                    whose = (
                        "the correction"
                        if (exercise, key) in corrections
                        else f"the work of {whose}"
                    )
                    found[student, whose].append(exercise)
    return [
        (student, f"{', '.join(names)}: the same as {whose}, but for names, comments and layout.")
        for (student, whose), names in found.items()
    ]


def write_tables(grades: Sequence[Grade], course: Course, out: Path, assignment: str) -> None:
    items = {item: None for grade in grades for item in grade.points}
    order = [*course.exercises, *(q for e in course.exercises.values() for q in e.questions), EXTRA]
    columns = sorted(items, key=lambda item: order.index(item) if item in order else -1)
    students = [grade.record.student for grade in grades]
    facts = {
        "id": [student.id for student in students],
        "late": [{True: "yes", False: "no", None: ""}[student.is_late] for student in students],
    }
    facts = {name: cells for name, cells in facts.items() if any(cells)}
    rows = [
        [grade.name, *(grade.points.get(item, "") for item in columns), grade.total, *own]
        for grade, *own in zip(grades, *facts.values(), strict=True)
    ]
    table = as_csv([["submission", *columns, "total", *facts], *rows])
    if (path := out / files.GRADES).is_file() and path.read_bytes() != table:
        copies = (out / files.PREVIOUS / f"grades_{number}.csv" for number in count(1))
        write_file(next(copy for copy in copies if not copy.exists()), path.read_bytes())
    write_file(path, table)
    for grade in grades:
        grade.record.row = grade.points
        grade.record.save(out)
    notes = [(grade.name, note) for grade in grades for note in grade.notes]
    write_file(
        out / files.NOTES, as_csv([("submission", "note"), *notes, *likenesses(grades, course)])
    )
    write_file(out / files.TALLY, as_csv([("exercise", "mistake", "students"), *tally(grades)]))
    if not (out / MARKS).exists():
        write_file(out / MARKS, as_csv([COLUMNS]))
    _write_gradebooks(grades, out, assignment)
    _write_answers(grades, course, out)


def _write_gradebooks(grades: Sequence[Grade], out: Path, assignment: str) -> None:
    most = max(grade.out_of for grade in grades)
    canvas: list[Sequence[object]] = [
        ("Student", "ID", "SIS User ID", "SIS Login ID", "Section", assignment),
        ("Points Possible", "", "", "", "", most),
    ]
    moodle: list[Sequence[object]] = [
        ("Identifier", "Full name", "Username", "Grade", "Maximum Grade", "Last modified (grade)")
    ]
    for grade in grades:
        ids = defaultdict(str, {grade.record.student.platform: grade.record.student.id})
        login = ids["Blackboard"] or ids["GitHub"]
        if not login and not grade.record.student.platform:
            login = grade.name
        canvas.append((grade.name, ids["Canvas"], "", login, "", grade.total))
        participant = ids["Moodle"] and f"Participant {ids['Moodle']}"
        moodle.append((participant, grade.name, login, grade.total, most, ""))
    write_file(out / files.CANVAS, as_csv(canvas, "utf-8"))
    write_file(out / files.MOODLE, as_csv(moodle, "utf-8"))


def _write_answers(grades: Sequence[Grade], course: Course, out: Path) -> None:
    page = []
    for name, exercise in course.exercises.items():
        graded = [grade for grade in grades if name in grade.record.results]
        if graded:
            for item, question in exercise.questions.items():
                answers = {g.name: g.record.results[name].answers.get(item, "") for g in graded}
                page += [f"## {item}: {question}"]
                page += [
                    f"### {_escaped(who)}\n\n{_fenced(text)}"
                    for who, text in answers.items()
                    if text
                ]
                silent = [_escaped(who) for who, text in answers.items() if not text]
                if silent:
                    page.append(f"No answer: {', '.join(silent)}.")
    if page:
        head = ["# Answers", f"To mark one, add a row to {MARKS}, and grade again."]
        write_file(out / files.ANSWERS, ("\n\n".join(head + page) + "\n").encode())


def write_feedback(grade: Grade, out: Path) -> None:
    folder = out / grade.name
    notes, tests = printable("\n".join(grade.record.notes)), []
    page = [f"# {_escaped(grade.name)}", f"Total: {grade.total:g} / {grade.out_of:g}", RULE]
    if notes:
        page.append(_fenced(notes))
    for number, (item, points) in enumerate(grade.points.items(), start=1):
        result, mark = grade.record.results.get(item), grade.marks.get(item)
        most = grade.most_for(item)
        lines = [result.how, result.feedback] if result else []
        if mark:
            instead = f", in place of {result.points:g}" if result else ""
            lines.insert(0, f"Your instructor gives {points:g}{instead}. {mark.comment}".strip())
        text = printable("\n\n".join(filter(None, lines)))
        page.append(f"## {item}: {points:g} / {most:g}" if most else f"## {item}: {points:g}")
        page.append(text if text == ALL_PASS else _fenced(text))
        status = "passed" if points >= most else "failed"
        tests.append(
            {"name": item, "number": str(number), "score": points, "max_score": most}
            | {"status": status, "output": text}
        )
    write_file(folder / "feedback.md", ("\n\n".join(page) + "\n").encode())
    formats = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    results = {"score": grade.total, "output": notes, **formats, "tests": tests}
    write_file(folder / "results.json", (json.dumps(results, indent=2) + "\n").encode())


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>&#!|~$])", r"\\\1", " ".join(printable(text).split()))


def _fenced(text: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}text\n{printable(text)}\n{fence}"
