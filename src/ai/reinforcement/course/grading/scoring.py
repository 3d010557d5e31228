"""From a report to points, by the rule that `docs/instructors.md` states."""

from dataclasses import dataclass, field

from ai.reinforcement._support.text import suggestion
from ai.reinforcement.course.checking.report import Kind, Report
from ai.reinforcement.course.checking.wording import remarks_text, report_text
from ai.reinforcement.course.exercise import MANIFEST, Exercise
from ai.reinforcement.course.manifest import Course
from ai.reinforcement.course.mistakes import variants_of
from ai.reinforcement.course.toml_tables import CourseError

ALL_PASS = "All the tests pass."
FOR_THE_IDEA = 60  # per cent
RULE = (
    f"{FOR_THE_IDEA} % of an exercise's points are for writing the right algorithm, even with "
    f"bugs. The other {100 - FOR_THE_IDEA} % are shared among its tests."
)
OWN_FAILURES = Kind.WRONG_ANSWER, Kind.WRONG_TYPE, Kind.EXCEPTION, Kind.ENDLESS_LOOP
NOT_THEIRS = {
    "ModuleNotFoundError": "it imports a module that the grader lacks",
    "ImportError": "it imports something that the grader lacks",
    "PermissionError": "it tries something that confinement forbids",
    "FileNotFoundError": "it reads a file that the grader does not have",
}


@dataclass
class Result:
    """The points and the feedback of one exercise."""

    points: float
    out_of: float
    how: str = ""
    """The arithmetic of the points."""
    feedback: str = ""
    labels: list[str] = field(default_factory=list)
    """The mistakes, or else the kind of failure. None on a pass."""
    note: str = ""
    """It tells the instructor why the points are not simply those of the tests."""
    answers: dict[str, str] = field(default_factory=dict)
    fingerprint: str = ""


def result_of(report: Report, exercise: Exercise, course: Course) -> Result:
    per_cent, how = _share(report)
    credits = {name: course.credit[name] for name in report.mistakes if name in course.credit}
    if credits and not report.is_cut:
        name = min(credits, key=credits.__getitem__)
        if len(credits) == len(report.mistakes) or 100 * credits[name] < per_cent:
            per_cent = round(100 * credits[name])
            how = f"This course gives {per_cent} % for the mistake: {name}."
    feedback = report_text(report) or ALL_PASS
    remarks = remarks_text(report.remarks) if report.passed else ""
    return Result(
        round(exercise.points * per_cent / 100, 4),
        exercise.points,
        how,
        "\n\n".join(filter(None, [feedback, remarks])),
        [] if report.passed else report.mistakes or [f"({report.kind})"],
        cause_outside_the_tests(report),
    )


def cause_outside_the_tests(report: Report) -> str:
    for failure in report.failures:
        first_line = failure.message.partition("\n")[0]
        if cause := NOT_THEIRS.get(failure.error_type):
            return f"{cause}. {first_line}"
        if failure.kind == Kind.COURSE_FAULT:
            return report_text(report)
        is_tested = failure.kind in (*OWN_FAILURES, Kind.UNDER_WAY) and report.nb_tests
        if failure.is_fatal or not is_tested:
            return "not started." if failure.kind == Kind.NOT_STARTED else first_line
    return ""


def check_credit(course: Course) -> None:
    if course.credit:
        known = {each.mistake.name for e in course.exercises.values() for each in variants_of(e)}
        for name in course.credit.keys() - known:
            advice = suggestion(name, known)
            raise CourseError(f"{MANIFEST}: [credit] names no known mistake: {name!r}.{advice}")


def _share(report: Report) -> tuple[int, str]:
    """Return the share in per cent, rounded down, and its arithmetic."""
    if report.passed:
        return 100, ""
    if not (report.nb_passed or report.has_idea):
        return 0, "No test passes."
    tests = f"{report.nb_passed} of {report.nb_tests} tests pass"
    if report.has_idea is None:
        return 100 * report.nb_passed // report.nb_tests, f"{tests}."
    named = report.failures[0].mistakes
    has_idea = report.has_idea or (len(named) == 1 and not named[0].misses_the_idea)
    first = FOR_THE_IDEA if has_idea else 0
    second = (100 - FOR_THE_IDEA) * report.nb_passed // report.nb_tests
    idea = "The algorithm is the right one" if has_idea else "The algorithm's idea is not there yet"
    return first + second, f"{idea}: {first} %. {tests}: {second} %."
