"""Run the shared suite on every submission of a class."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from tempfile import TemporaryDirectory

from ai.reinforcement._support.progress import ProgressBar
from ai.reinforcement.course.checking.checker import Checker
from ai.reinforcement.course.checking.report import Kind, Report
from ai.reinforcement.course.exercise import Exercise
from ai.reinforcement.course.grading import reports
from ai.reinforcement.course.grading.reports import Grade
from ai.reinforcement.course.grading.submissions import list_submissions, read_submission
from ai.reinforcement.course.manifest import Course


def grade_class(
    course: Course,
    submissions: Path,
    out: Path,
    exercises: Sequence[Exercise],
    *,
    jobs: int | None = None,
    progress: bool | None = None,
) -> list[Grade]:
    """Grade each folder or zip in `submissions`, and write the reports in `out`."""
    if not submissions.is_dir():
        raise ValueError(f"{submissions} is not a folder of submissions")
    if out.resolve().is_relative_to(submissions.resolve()):
        raise ValueError(f"--out {out} must lie outside {submissions}, which is never changed")
    entries = list_submissions(submissions, reserved={reports.GRADES, reports.TALLY, reports.NOTES})
    if not entries:
        raise ValueError(f"{submissions} holds no submission")
    if any((out / name).resolve() == submissions.resolve() for name in entries):
        raise ValueError(f"--out {out} would put a report among the submissions: choose another")
    out.mkdir(parents=True, exist_ok=True)
    pool = ThreadPoolExecutor(jobs or os.cpu_count())
    try:
        with ProgressBar("Grading", progress) as bar:
            bar.update(0)
            tasks = [
                pool.submit(grade_submission, course, *entry, exercises)
                for entry in entries.items()
            ]
            for nb_done, task in enumerate(as_completed(tasks), start=1):
                reports.write_feedback(task.result(), out)
                bar.update(nb_done / len(tasks))
    finally:
        pool.shutdown(cancel_futures=True)
    grades = [task.result() for task in tasks]
    reports.write_tables(grades, out)
    return grades


def grade_submission(
    course: Course, name: str, entry: Path, exercises: Sequence[Exercise]
) -> Grade:
    contents = read_submission(entry, course)
    grade = Grade(name, notes=contents.notes)
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        Checker(course, Path(scratch)) as checker,
    ):
        folder = Path(scratch, "exercises")
        for exercise in exercises:
            if exercise.name in contents.faults:
                report = Report.of(exercise.name, Kind.NOT_GRADED, contents.faults[exercise.name])
            elif exercise.file_name not in contents.files:
                text = f"Missing: {exercise.file_name} was not handed in."
                report = Report.of(exercise.name, Kind.MISSING, text)
            else:
                folder.mkdir(exist_ok=True)
                for file_name, content in contents.files.items():
                    (folder / file_name).write_bytes(content)
                report = checker.check(exercise.name, folder)
            grade.reports.append(report)
    return grade
