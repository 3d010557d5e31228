"""Run the shared suite on every submission of a class."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from queue import LifoQueue
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ai.reinforcement._support.progress import ProgressBar
from ai.reinforcement.course.archives import files_of
from ai.reinforcement.course.checking.report import Kind, Report
from ai.reinforcement.course.checking.wording import report_text
from ai.reinforcement.course.exercise import CORRECTIONS, GENERATED, PACKAGED, Exercise
from ai.reinforcement.course.grading import records as stored
from ai.reinforcement.course.grading import reports
from ai.reinforcement.course.grading.downloads import Submission, split_class, work_of
from ai.reinforcement.course.grading.grading_worker import GradingWorker
from ai.reinforcement.course.grading.likeness import fingerprint
from ai.reinforcement.course.grading.marks import MARKS, read_marks
from ai.reinforcement.course.grading.records import Record
from ai.reinforcement.course.grading.scoring import cause_outside_the_tests, check_credit, result_of
from ai.reinforcement.course.grading.submissions import read_submission
from ai.reinforcement.course.manifest import Course
from ai.reinforcement.course.toml_tables import CourseError
from ai.reinforcement.testing.messages import message


class Graded(NamedTuple):
    grades: list[reports.Grade]
    """These are the grades of the students who were given in this run."""
    everyone: list[reports.Grade]
    strays: list[str]
    seed: int


def grade_class(
    course: Course,
    source: Path,
    out: Path,
    exercises: Sequence[Exercise],
    *,
    student: str | None = None,
    confined: bool = True,
    seed: int | None = None,
    assignment: str | None = None,
    jobs: int | None = None,
    progress: bool | None = None,
) -> Graded:
    """Grade a download, or with `student` one person's work, and update the reports in `out`."""
    if out.resolve().is_relative_to(source.resolve()):
        raise ValueError(f"--out {out} must lie outside {source}, which is never changed")
    check_credit(course)
    records = stored.read_records(out)
    with ExitStack() as stack:
        files, title = files_of(source, stack), source.resolve().name.removesuffix(".zip")
        if student := student or (title if title in records else None):
            submissions, strays = [work_of(student, files, title, course, stack)], list[str]()
            known = [r.student for r in records.values() if r.student.answers_to(student)]
            if known and not submissions[0].student.platform:
                submissions[0].student = replace(known[0])
        else:
            submissions, strays = split_class(files, title, course, stack)
        if not submissions:
            raise ValueError(f"{source} holds no submission")
        submissions.sort(key=lambda each: each.student.name.casefold())
        stored.name_apart([each.student for each in submissions], records)
        for each in submissions:
            if source.resolve().is_relative_to((out / each.student.name).resolve()):
                raise ValueError(f"--out {out} would put a report among the submissions")
            records.setdefault(each.student.name, Record(each.student)).student = each.student
        marks = read_marks(out / MARKS, [record.student for record in records.values()], course)

        seed, nb_workers = stored.seed_of(out, seed), jobs or os.cpu_count() or 1
        room = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        workers: LifoQueue[GradingWorker] = LifoQueue()
        for _ in range(nb_workers):
            worker = GradingWorker(
                course, exercises, seed, room, [source, out] if confined else None
            )
            workers.put(stack.enter_context(closing(worker)))
        _prove_setup(worker, exercises)
        origin = _digest([str(source.resolve()).encode(errors="replace")])
        grader = _Grader(
            course, exercises, workers, _digest_of(course, seed, confined), origin, bool(student)
        )
        stack.callback((pool := ThreadPoolExecutor(nb_workers)).shutdown, cancel_futures=True)
        with ProgressBar("Grading", progress) as bar:
            bar.update(0)
            tasks = [pool.submit(grader.grade, s, records[s.student.name]) for s in submissions]
            for nb_done, task in enumerate(as_completed(tasks), start=1):
                task.result().save(out)
                bar.update(nb_done / len(tasks))

    names, given = sorted(records, key=str.casefold), {each.student.name for each in submissions}
    everyone = [reports.Grade(records[name], marks.get(name, {}), course) for name in names]
    for grade in everyone:
        own_marks = repr(grade.marks) if grade.marks else ""
        if grade.name in given or own_marks != grade.record.marks:
            reports.write_feedback(grade, out)
        grade.record.marks = own_marks
    reports.write_tables(everyone, course, out, assignment or out.resolve().name)
    return Graded([grade for grade in everyone if grade.name in given], everyone, strays, seed)


def _prove_setup(worker: GradingWorker, exercises: Sequence[Exercise]) -> None:
    """Prove the confinement, and that no test kept back fails a right answer."""
    doubted = [each for each in exercises if len(each.test_paths) > 1 and each.correction_path]
    files = {each.file_name: each.correction.encode() for each in doubted}
    for name, report in worker.grade(files, [each.name for each in doubted]).items():
        if not report.passed:
            raise CourseError(f"the correction of {name} fails its tests.\n{report_text(report)}")


class _Grader(NamedTuple):
    course: Course
    exercises: Sequence[Exercise]
    workers: LifoQueue[GradingWorker]
    digest: str
    origin: str
    """A digest of where the submissions lie."""
    is_asked_for: bool

    def grade(self, submission: Submission, record: Record) -> Record:
        contents = read_submission(submission.files, self.course)
        handed_in = _digest(part for item in contents.files.items() for part in item)
        if not record.takes(handed_in, self.origin, is_asked_for=self.is_asked_for):
            return record
        record.notes, work = submission.notes + contents.notes, _digest([self.digest, handed_in])
        record.reports = {key: r for key, r in record.reports.items() if key.startswith(work)}
        found = {report.name: report for report in record.reports.values()}
        for name in (exercise.name for exercise in self.exercises):
            if name in contents.faults:
                found[name] = Report.of(name, Kind.NOT_GRADED, contents.faults[name])
            elif f"{name}.py" not in contents.files:
                found[name] = Report.of(name, Kind.MISSING, message("not-handed-in"))
        if todo := [exercise.name for exercise in self.exercises if exercise.name not in found]:
            worker = self.workers.get()
            try:
                found |= worker.grade(contents.files, todo)
            finally:
                self.workers.put(worker)
        for exercise in self.exercises:
            report = found[exercise.name]
            before = record.results.get(exercise.name) if exercise.name not in todo else None
            result = record.results[exercise.name] = result_of(report, exercise, self.course)
            if source := contents.files.get(exercise.file_name):
                result.answers = exercise.answers_in(source)
                result.fingerprint = before.fingerprint if before else fingerprint(exercise, source)
            # A library that was missing, say, may be there next time.
            if report.kind == Kind.NOT_STARTED or not cause_outside_the_tests(report):
                record.reports[f"{work} {exercise.name}"] = report
        return record


def _digest_of(course: Course, *settings: object) -> str:
    """Return a digest of all that a report depends on, other than the submission."""
    homes = [Path(__file__).parents[2], course.root / "tests"]
    homes += [root / CORRECTIONS for root in (course.root, PACKAGED)]
    paths = (path for home in homes for path in sorted(home.rglob("*")) if path.is_file())
    sources = [
        path for path in [*paths, course.root / GENERATED] if "__pycache__" not in path.parts
    ]
    limits = [(each.name, each.seconds, each.off_limits) for each in course.exercises.values()]
    return _digest([repr((settings, limits)), *(path.read_bytes() for path in sources)])


def _digest(parts: Iterable[str | bytes]) -> str:
    encoded = (part.encode() if isinstance(part, str) else part for part in parts)
    return sha256(b"".join(sha256(part).digest() for part in encoded)).hexdigest()[:24]
