"""Put whatever stopped a test into plain words, pointing at the student's own line."""

import ast
import inspect
import linecache
from dataclasses import dataclass, field
from pathlib import Path
from traceback import extract_tb, format_exception_only

from ai.reinforcement.course.catalogue import NOT_STARTED, Exercise
from ai.reinforcement.course.checks.verdicts import Endless, Wrong, WrongType
from ai.reinforcement.course.solutions import Missing
from ai.reinforcement.course.supervision import (
    MAX_MEMORY,
    AskedForInput,
    Delegated,
    OutOfMemory,
    TimedOut,
)


@dataclass
class Feedback:
    kind: str
    text: str
    fatal: bool = False
    """Whether it costs the whole exercise."""
    mistakes: list[str] = field(default_factory=list)


def describe(error: BaseException, exercise: Exercise, folder: Path) -> Feedback:
    """`folder` holds the student's files: lines from anywhere else are not shown."""
    lines = [
        (frame.filename, frame.lineno or 0)
        for frame in extract_tb(error.__traceback__)
        if Path(frame.filename).is_relative_to(folder)
    ]
    where = "".join(_quote(*line) for line in list(dict.fromkeys(lines))[-3:])
    match error:
        case WrongType():
            return Feedback(
                "wrong type", f"Wrong return type: {error}.{_return_line(error, folder)}"
            )
        case Wrong():
            return Feedback("wrong answer", f"Wrong answer.\n{error}{where}")
        case NotImplementedError() if lines:
            advice = f"Read the top of the file, or try: ai-rl hint {exercise.name}"
            text = f"Not started: replace this line with your code.{_quote(*lines[-1])}\n{advice}"
            return Feedback(NOT_STARTED, text)
        case SyntaxError(filename=str(file_name)) if Path(file_name).is_relative_to(folder):
            place = _quote(file_name, error.lineno or 1, error.offset)
            return Feedback("syntax error", f"Syntax error: {error.msg}.{place}", fatal=True)
        case SyntaxError() | ValueError() if not lines and "null bytes" in str(error):
            text = f"Syntax error: {exercise.file_name} is not plain text. Save it as UTF-8."
            return Feedback("syntax error", text, fatal=True)
        case Missing():
            return Feedback("missing", f"Missing: {error}.")
        case TimedOut():
            text = f"Endless loop? Your code was still running after {exercise.seconds:g} s, here:"
            return Feedback("endless loop", text + where, fatal=True)
        case Endless():
            return Feedback("endless loop", f"Endless loop: {error}.{where}", fatal=True)
        case OutOfMemory() | MemoryError():
            text = f"Out of memory: your code took more than {MAX_MEMORY >> 30} GB."
            return Feedback("out of memory", text + where, fatal=True)
        case Delegated():
            text = f"Not your own work: this hands the exercise to {error}. Write it yourself."
            return Feedback("handed over", text + where, fatal=True)
        case SystemExit():
            text = "Your code called exit(). It must return its result instead."
            return Feedback("exit", text + where, fatal=True)
        case AskedForInput():
            text = "Your code called input(), but nobody is there to answer while it is checked."
            return Feedback("input", text + where, fatal=True)
    summary = "".join(format_exception_only(error)).strip()[:1_000]
    if lines:
        return Feedback("exception", f"Your code raised {summary}{where}")
    return Feedback(
        "exception",
        f"Using your code raised {summary}\nKeep the names and parameters of the stub, and return "
        "what its annotations say.",
    )


def _quote(file_name: str, number: int, column: int | None = None) -> str:
    linecache.checkcache(file_name)
    line = linecache.getline(file_name, number).rstrip()
    path = Path(file_name)
    text = f"\n  {path.parent.name}/{path.name}:{number}\n    {line.strip()[:200]}"
    indent = len(line) - len(line.lstrip())
    return (
        f"{text}\n    {' ' * (column - 1 - indent)}^" if column and line and column < 200 else text
    )


def _return_line(error: WrongType, folder: Path) -> str:
    code = getattr(inspect.unwrap(error.function), "__code__", None)
    if code is None or not Path(code.co_filename).is_relative_to(folder):
        return ""
    tree = ast.parse(Path(code.co_filename).read_bytes())
    own_lines = {line for _, _, line in code.co_lines()}
    returns = [
        n.lineno for n in ast.walk(tree) if isinstance(n, ast.Return) and n.lineno in own_lines
    ]
    advice = "" if returns else "\nThe function has no return statement."
    return _quote(code.co_filename, max(returns, default=code.co_firstlineno)) + advice
