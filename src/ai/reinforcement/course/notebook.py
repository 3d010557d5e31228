"""Check what the cells of a notebook define.

The definitions travel to the checker's own process, so the report is the one that a file would
get, and no endless loop can take the kernel down.
"""

import inspect
import linecache
import marshal
import sys
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path
from shutil import copy
from tempfile import TemporaryDirectory
from types import CodeType
from typing import Any

import cloudpickle

from ai.reinforcement.course.checking.checker import Checker
from ai.reinforcement.course.checking.debugger import from_terminal
from ai.reinforcement.course.checking.report import Report
from ai.reinforcement.course.checking.wording import ReadableReport
from ai.reinforcement.course.exercise import WORK, Exercise
from ai.reinforcement.course.manifest import find_course

LOADER = """\
import pathlib, pickle, sys
sys.path += [entry for entry in {path!r} if entry not in sys.path]
globals().update(pickle.loads(pathlib.Path(__file__).with_suffix(".pickle").read_bytes()))
"""


def check(name: str, *definitions: Any) -> Report:
    """Check an exercise on these functions or classes; with none, on its file.

    Whatever else the exercise asks for is looked up, by name, where they were defined.
    """
    exercise = (course := find_course(Path.cwd())).find(name)
    with Checker(course, ask=_from_the_kernel) as checker:
        if not definitions:
            return checker.check(exercise.name, course.work)
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            (folder := Path(scratch, WORK).resolve()).mkdir()
            if course.workspace:
                for path in (course.workspace / WORK).glob("*.py"):
                    copy(path, folder)
            labels = _write(_by_name(exercise, definitions), folder / exercise.file_name)
            report = checker.check(exercise.name, folder)
    for failure in report.failures:
        for line in failure.lines:
            line.file = labels.get(Path(line.file).name, line.file)
        if failure.formula:
            for quote in failure.formula.quotes:
                quote.file = labels.get(quote.file, quote.file)
    return ReadableReport(**vars(report))


def _by_name(exercise: Exercise, definitions: tuple[Any, ...]) -> dict[str, Any]:
    owed = exercise.required_names
    found: dict[str, Any] = {}
    for definition in definitions:
        if not callable(definition):
            raise TypeError(f"check takes the function or class itself, and not {definition!r:.60}")
        module = inspect.getmodule(definition)
        in_sight = getattr(definition, "__globals__", vars(module) if module else {})
        found = {name: in_sight[name] for name in owed if name in in_sight} | found
        name = getattr(definition, "__name__", "")
        found[name if name in owed else owed[-1]] = definition
    return found


def _write(definitions: dict[str, Any], path: Path) -> dict[str, str]:
    """Write a module that defines them, and the text of their cells. Return each file's label."""
    labels: dict[str, str] = {}
    files: dict[str, Path] = {}

    def moved(code: CodeType) -> CodeType:
        if (cell := code.co_filename) not in files:
            files[cell] = path.with_name(f"cell_{len(files)}.py")
            files[cell].write_text("".join(linecache.getlines(cell)), encoding="utf-8")
            labels[files[cell].name] = _label(cell)
        constants = (moved(each) if isinstance(each, CodeType) else each for each in code.co_consts)
        return code.replace(co_filename=str(files[cell]), co_consts=tuple(constants))

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, thing: Any) -> Any:
            if isinstance(thing, CodeType):
                return marshal.loads, (marshal.dumps(moved(thing)),)
            return super().reducer_override(thing)

    with ExitStack() as stack:
        for module in {inspect.getmodule(each) for each in definitions.values()}:
            if module and not module.__name__.startswith(("ai.", "corrections.")):
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            Pickler(content := BytesIO()).dump(definitions)
        except TypeError as error:
            raise TypeError(f"your code uses a global that cannot be copied: {error}") from None
    path.with_suffix(".pickle").write_bytes(content.getvalue())
    entries = [str(Path(entry).resolve()) for entry in sys.path]
    path.write_text(LOADER.format(path=entries), encoding="utf-8")
    return labels


def _label(file: str) -> str:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    # IPython 7, which Google Colab has, cannot name a cell.
    name_cell = getattr(shell and shell.compile, "format_code_name", None)
    if name_cell and (words := name_cell(file)):
        return " ".join(words)
    return Path(file).name if Path(file).is_file() else "your cell"


def _from_the_kernel(text: str) -> str | None:
    try:
        return from_terminal(text)
    except (NotImplementedError, OSError):  # nobody is at the keyboard
        return None
