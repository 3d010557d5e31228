"""Tell what stopped a test, and on which of the student's own lines."""

import ast
import inspect
import linecache
from pathlib import Path
from traceback import extract_tb, format_exception_only

import pytest

from ai.reinforcement.course.checking import guards
from ai.reinforcement.course.checking.report import Failure, Kind, Line
from ai.reinforcement.course.checking.solutions import Missing
from ai.reinforcement.course.exercise import Exercise
from ai.reinforcement.course.toml_tables import CourseError
from ai.reinforcement.testing.verdicts import Endless, Wrong, WrongType

FATAL = {
    *(Kind.SYNTAX_ERROR, Kind.ENDLESS_LOOP, Kind.OUT_OF_MEMORY),
    *(Kind.HANDED_OVER, Kind.EXIT, Kind.INPUT),
}


def describe(error: BaseException, exercise: Exercise, folder: Path) -> Failure:
    """`folder` holds the student's files: lines from anywhere else are not shown."""
    places = [
        (frame.filename, frame.lineno or 0)
        for frame in extract_tb(error.__traceback__)
        if Path(frame.filename).is_relative_to(folder)
    ]
    lines = [_line(*place) for place in list(dict.fromkeys(places))[-3:]]
    failure = _failure(error, exercise, folder, lines)
    failure.is_fatal = failure.kind in FATAL
    return failure


def _failure(error: BaseException, exercise: Exercise, folder: Path, lines: list[Line]) -> Failure:
    match error:
        case CourseError():
            return Failure(Kind.COURSE_FAULT, str(error))
        case WrongType():
            return Failure(Kind.WRONG_TYPE, f"Wrong return type: {error}.", *_return(error, folder))
        case Wrong():
            return Failure(Kind.WRONG_ANSWER, error.verdict, lines, evidence=error.evidence)
        case AssertionError() | pytest.fail.Exception() if not lines:
            # Its message would depend on whether pytest has rewritten the assertion.
            frames = [f for f in extract_tb(error.__traceback__) if "_pytest" not in f.filename]
            return Failure(Kind.WRONG_ANSWER, f"This does not hold: {frames[-1].line}")
        case NotImplementedError() if lines:
            advice = f"Read the top of the file, or try: ai-rl hint {exercise.name}"
            text = "Not started: replace this line with your code."
            return Failure(Kind.NOT_STARTED, text, lines[-1:], advice)
        case SyntaxError(filename=str(file_name)) if Path(file_name).is_relative_to(folder):
            line = _line(file_name, error.lineno or 1, error.offset)
            return Failure(Kind.SYNTAX_ERROR, f"Syntax error: {error.msg}.", [line])
        case SyntaxError() | ValueError() if not lines and "null bytes" in str(error):
            text = f"Syntax error: {exercise.file_name} is not plain text. Save it as UTF-8."
            return Failure(Kind.SYNTAX_ERROR, text)
        case Missing():
            return Failure(Kind.MISSING, f"Missing: {error}.")
        case guards.TimedOut():
            text = f"Endless loop? Your code was still running after {exercise.seconds:g} s, here:"
            return Failure(Kind.ENDLESS_LOOP, text, lines)
        case Endless():
            return Failure(Kind.ENDLESS_LOOP, f"Endless loop: {error}.", lines)
        case guards.OutOfMemory() | MemoryError():
            text = f"Out of memory: your code took more than {guards.MAX_MEMORY >> 30} GB."
            return Failure(Kind.OUT_OF_MEMORY, text, lines)
        case guards.Delegated():
            text = f"Not your own work: this hands the exercise to {error}. Write it yourself."
            return Failure(Kind.HANDED_OVER, text, lines)
        case SystemExit():
            text = "Your code called exit(). It must return its result instead."
            return Failure(Kind.EXIT, text, lines)
        case guards.AskedForInput():
            text = "Your code called input(), but nobody is there to answer while it is checked."
            return Failure(Kind.INPUT, text, lines)
    if lines:
        return Failure(Kind.EXCEPTION, f"Your code raised {summary(error)}", lines)
    advice = (
        "Keep the names and parameters of the stub, and return what its annotations say. If you "
        "do, the test is at fault."
    )
    return Failure(Kind.EXCEPTION, f"Outside your code, the test met {summary(error)}", [], advice)


def summary(error: BaseException) -> str:
    return "".join(format_exception_only(error)).strip()[:1_000]


def _line(file_name: str, number: int, column: int | None = None) -> Line:
    linecache.checkcache(file_name)
    path, source = Path(file_name), linecache.getline(file_name, number).rstrip()
    return Line(f"{path.parent.name}/{path.name}", number, source[:1_000], column)


def _return(error: WrongType, folder: Path) -> tuple[list[Line], str]:
    code = getattr(inspect.unwrap(error.function), "__code__", None)
    if code is None or not Path(code.co_filename).is_relative_to(folder):
        return [], ""
    tree = ast.parse(Path(code.co_filename).read_bytes())
    own_lines = {line for _, _, line in code.co_lines()}
    returns = [
        n.lineno for n in ast.walk(tree) if isinstance(n, ast.Return) and n.lineno in own_lines
    ]
    advice = "" if returns else "The function has no return statement."
    return [_line(code.co_filename, max(returns, default=code.co_firstlineno))], advice
