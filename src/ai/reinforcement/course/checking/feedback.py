"""Tell what stopped a test, and on which of the student's own lines."""

import ast
import inspect
import linecache
import re
from dataclasses import replace
from pathlib import Path
from traceback import extract_tb, format_exception_only, walk_tb

import pytest

from ai.reinforcement.course.checking import guards, python_errors
from ai.reinforcement.course.checking.report import Failure, Kind, Line
from ai.reinforcement.course.checking.solutions import Missing
from ai.reinforcement.course.exercise import Exercise
from ai.reinforcement.course.explaining.explanation import Explanation, Quote, variables_of
from ai.reinforcement.course.toml_tables import CourseError
from ai.reinforcement.testing.messages import Message, code_of, message
from ai.reinforcement.testing.verdicts import Endless, Wrong, WrongType

FATAL = Kind.SYNTAX_ERROR, Kind.OUT_OF_MEMORY, Kind.HANDED_OVER, Kind.EXIT, Kind.INPUT


def describe(
    error: BaseException, exercise: Exercise, folder: Path, told: Explanation | None = None
) -> Failure:
    """`folder` holds the student's files: lines from anywhere else are not shown."""
    frames = [
        (frame, number)
        for frame, number in walk_tb(error.__traceback__)
        if Path(frame.f_code.co_filename).is_relative_to(folder)
    ]
    places = dict.fromkeys((frame.f_code.co_filename, number) for frame, number in frames)
    failure = _failure(error, exercise, folder, [_line(*place) for place in list(places)[-3:]])
    failure.is_fatal = failure.kind in FATAL
    if frames and failure.kind == Kind.EXCEPTION:
        last = failure.lines[-1]
        where = "\n            ".join(variables_of(last.source, frames[-1][0].f_locals))
        last.note = where and f"where {where}"
        failure.advice = python_errors.advice_on(summary(error), last.source)
    is_at_import = len(frames) > 1 and frames[0][0].f_code.co_name == "<module>"
    if is_at_import and frames[0][0].f_globals["__name__"] != "__main__":
        failure.advice = message("called-at-import")
    failure.advice_code = code_of(failure.advice, "")
    if told:
        _add_explanation(failure, told, folder)
    if failure.kind in (Kind.WRONG_ANSWER, Kind.WRONG_TYPE, Kind.EXCEPTION, Kind.ENDLESS_LOOP):
        _add_suspect_line(failure, error, folder / exercise.file_name)
    return failure


def _add_explanation(failure: Failure, told: Explanation, folder: Path) -> None:
    def own(quotes: list[Quote]) -> list[Quote]:
        return [quote for quote in quotes if Path(quote.file).is_relative_to(folder)]

    failure.evidence, quotes = told.evidence or failure.evidence, own(told.quotes)
    if (told.seen or told.formula) and failure.kind == Kind.ENDLESS_LOOP:
        failure.message = message("endless-loop-explained")
    failure.message = f"{failure.message}\n{told.seen}".rstrip()
    if formula := told.formula:
        first = [Quote(Path(each.file).name, each.line) for each in own(formula.quotes)[:1]]
        failure.formula, quotes = replace(formula, quotes=first), quotes or own(formula.quotes)
    lines = [replace(_line(quote.file, quote.line), note=quote.note) for quote in quotes[:4]]
    failure.lines = sorted(lines, key=lambda line: (line.file, line.number)) or failure.lines


def _add_suspect_line(failure: Failure, error: BaseException, path: Path) -> None:
    linecache.checkcache(str(path))
    symptoms = f"{failure.kind}\n{failure.code}\n{summary(error)}"
    if found := python_errors.suspect_line(linecache.getlines(str(path)), symptoms):
        number, advice = found
        failure.advice_code = code_of(advice, "")
        line = _line(str(path), number)
        source = line.source.strip()
        text = message("suspect-line", file=line.file, number=number, source=source, advice=advice)
        failure.advice = f"{failure.advice.removesuffix(advice)}\n{text}".strip()


def _failure(error: BaseException, exercise: Exercise, folder: Path, lines: list[Line]) -> Failure:
    match error:
        case CourseError():
            return Failure(Kind.COURSE_FAULT, str(error))
        case WrongType():
            return Failure(Kind.WRONG_TYPE, error.verdict, *_return(error, folder))
        case Wrong():
            return Failure(Kind.WRONG_ANSWER, error.verdict, lines, evidence=error.evidence)
        case AssertionError() | pytest.fail.Exception() if not lines:
            # Its message would depend on whether pytest has rewritten the assertion.
            frames = [f for f in extract_tb(error.__traceback__) if "_pytest" not in f.filename]
            return Failure(Kind.WRONG_ANSWER, message("failed-assertion", line=frames[-1].line))
        case NotImplementedError() if lines:
            advice = message("read-the-top", name=exercise.name)
            if exercise.is_started(folder):
                return Failure(Kind.UNDER_WAY, message("under-way"), lines[-1:], advice)
            return Failure(Kind.NOT_STARTED, message("not-started"), lines[-1:], advice)
        case SyntaxError(filename=str(file_name)) if Path(file_name).is_relative_to(folder):
            line = _line(file_name, error.lineno or 1, error.offset)
            failure = Failure(Kind.SYNTAX_ERROR, message("syntax-error", error=error.msg), [line])
            if re.search(r"U\+(00A0|20..|2212)|tabs and spaces", error.msg):
                failure.advice = message("pasted-text")
            return failure
        case SyntaxError() | ValueError() if not lines and "null bytes" in str(error):
            return Failure(Kind.SYNTAX_ERROR, message("not-plain-text", file=exercise.file_name))
        case Missing():
            return Failure(Kind.MISSING, error.args[0])
        case guards.TimedOut():
            text = message("timed-out", seconds=exercise.seconds)
            return Failure(Kind.ENDLESS_LOOP, text, _stuck_at(error, folder) or lines)
        case Endless(args=[Message() as text]):
            return Failure(Kind.ENDLESS_LOOP, text, lines)
        case Endless():
            return Failure(Kind.ENDLESS_LOOP, message("endless-loop", reason=error), lines)
        case guards.OutOfMemory() | MemoryError():
            text = message("out-of-memory", gigabytes=guards.MAX_MEMORY >> 30)
            return Failure(Kind.OUT_OF_MEMORY, text, lines)
        case guards.Delegated():
            return Failure(Kind.HANDED_OVER, error.args[0], lines)
        case SystemExit():
            return Failure(Kind.EXIT, message("called-exit"), lines)
        case guards.AskedForInput():
            return Failure(Kind.INPUT, message("called-input"), lines)
    failure = Failure(
        Kind.EXCEPTION,
        message("exception" if lines else "exception-in-test", error=summary(error)),
        lines,
        error_type=type(error).__name__,
    )
    if not lines:
        failure.advice = message("keep-the-signature")
    return failure


def summary(error: BaseException) -> str:
    return re.sub(r" at 0x\w+>", ">", "".join(format_exception_only(error)).strip()[:1_000])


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
    advice = "" if returns else message("no-return-statement")
    return [_line(code.co_filename, max(returns, default=code.co_firstlineno))], advice


def _stuck_at(error: BaseException, folder: Path) -> list[Line]:
    """Return the outermost `while` under way, or else the outermost line's whole statement.

    The very line at which time ran out would differ from run to run.
    """
    statements = []
    for frame in extract_tb(error.__traceback__):
        if Path(frame.filename).is_relative_to(folder):
            tree = ast.parse("".join(linecache.getlines(frame.filename)))
            statements += [
                (frame.filename, node)
                for node in ast.walk(tree)
                if isinstance(node, ast.While | ast.For | ast.Expr | ast.Assign | ast.Return)
                and node.lineno <= (frame.lineno or 0) <= (node.end_lineno or 0)
            ]
    if not any(
        isinstance(node, ast.Expr | ast.Assign) and not node.col_offset for _, node in statements
    ):
        statements.sort(key=lambda statement: not isinstance(statement[1], ast.While))
    return [_line(file, node.lineno) for file, node in statements[:1]]
