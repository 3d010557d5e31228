"""Follow a student's code statement by statement, where its numbers cannot tell their history."""

import ast
import linecache
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from ai.reinforcement.course.explaining.explanation import Quote, variables_of
from ai.reinforcement.testing.context import current_test
from ai.reinforcement.testing.messages import message
from ai.reinforcement.testing.verdicts import same

MAX_QUOTES = 4
NB_DRAWS = 500


class _Done(NamedTuple):
    """A statement that has just run."""

    quote: Quote
    node: ast.Assign | ast.AugAssign | ast.Return
    stored: Any
    """This is the value of the entry or attribute that it assigns to, if there is one."""


def lines_behind(number: float, run: Callable[[], object]) -> list[Quote]:
    """Return the statement that last stored that number in a table, and those that it drew on."""
    done: list[_Done] = []

    def note(frame: FrameType, node: ast.stmt) -> None:
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Return):
            quote, stored = _quote(frame, node), _stored_by(node, frame)
            if isinstance(stored, np.integer):
                quote.note += "\n      " + message("integer-array")
            done.append(_Done(quote, node, stored))

    _follow(run, note)
    while done and not same(done[-1].stored, number):
        done.pop()
    quotes: dict[int, Quote] = {}
    wanted: set[str] = set()
    for quote, node, _ in reversed(done[-40:]):
        sets = _names(node, ast.Store)
        if not quotes or sets & wanted or (isinstance(node, ast.Return) and _computes(node)):
            wanted = (wanted - sets if isinstance(node, ast.Assign) else wanted) | _names(
                node, ast.Load
            )
            if not quotes or (_computes(node) and "defaultdict" not in _names(node, ast.Load)):
                quotes.setdefault(quote.line, quote)
    return list(quotes.values())[:MAX_QUOTES]


def lines_that_draw(value: object, draw: Callable[[], object]) -> list[Quote]:
    """Return the last statements of one draw of that value, and how many of all the draws reach
    each.
    """
    counts: Counter[int] = Counter()
    example: list[Quote] = []
    for _ in range(NB_DRAWS):
        reached: dict[int, Quote] = {}
        drawn = _follow(draw, partial(_note_line, reached, is_wanted=not example))
        counts.update(list(reached))
        example = example or (list(reached.values())[-MAX_QUOTES:] if same(drawn, value) else [])
    for quote in example:
        if (share := counts[quote.line] / NB_DRAWS) < 1:
            quote.note = f"{quote.note} (reached by {share:.0%} of the draws)".strip()
    return example


def _note_line(
    reached: dict[int, Quote], frame: FrameType, node: ast.stmt, is_wanted: bool
) -> None:
    reached[node.lineno] = _quote(frame, node) if is_wanted else Quote("", 0)


def _quote(frame: FrameType, node: ast.stmt) -> Quote:
    is_simple = not hasattr(node, "body")
    source = ast.unparse(node) if is_simple else ast.unparse(node).partition("\n")[0]
    where = ", ".join(variables_of(source, frame.f_locals, small=True))
    return Quote(frame.f_code.co_filename, node.lineno, where and f"then {where}")


def _follow(run: Callable[[], object], note: Callable[[FrameType, ast.stmt], None]) -> object:
    """Call `note` after each statement of the student's."""

    def on_call(frame: FrameType, event: str, _: object) -> Any:
        statements = _statements_of(frame.f_code.co_filename)
        if not statements or frame.f_code.co_name.startswith("<"):
            return None
        running: ast.stmt | None = None

        def on_line(frame: FrameType, event: str, _: object) -> Any:
            nonlocal running
            beginning = statements.get(frame.f_lineno) if event == "line" else None
            if running and beginning is not running:
                note(frame, running)
            running = beginning
            return on_line

        return on_line

    previous = sys.gettrace()
    sys.settrace(on_call)
    try:
        return run()
    finally:
        sys.settrace(previous)


def _statements_of(file: str) -> dict[int, ast.stmt]:
    return _by_line("".join(linecache.getlines(file))) if current_test().owns(file) else {}


@lru_cache(maxsize=8)
def _by_line(source: str) -> dict[int, ast.stmt]:
    return {
        line: node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.stmt)
        for line in range(node.lineno, (node.end_lineno or 0) + 1)
    }


def _stored_by(node: ast.stmt, frame: FrameType) -> Any:
    match node:
        case ast.Assign(targets=[target]) | ast.AugAssign(target=target):
            if (_computes(node) or _is_array(target, frame)) and isinstance(
                target, ast.Subscript | ast.Attribute
            ):
                with suppress(Exception):
                    return eval(ast.unparse(target), frame.f_globals, frame.f_locals)
    return None


def _is_array(target: ast.expr, frame: FrameType) -> bool:
    """An array may change the number that it is given."""
    return any(hasattr(frame.f_locals.get(name), "dtype") for name in _names(target, ast.Load))


def _computes(node: ast.stmt) -> bool:
    parts = ast.walk(node)
    return any(isinstance(part, ast.AugAssign | ast.BinOp | ast.Call | ast.IfExp) for part in parts)


def _names(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {
        part.id
        for part in ast.walk(node)
        if isinstance(part, ast.Name) and isinstance(part.ctx, use)
    }
