"""Watch the main loop of a student's planner: its variables after each turn, and its stop test."""

import ast
import linecache
import sys
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from itertools import product
from numbers import Real
from types import FrameType
from typing import Any

from ai.reinforcement.testing.context import current_test
from ai.reinforcement.testing.messages import message
from ai.reinforcement.testing.verdicts import FAILURES, Endless

MAX_TURNS = 3_000  # of all the loops together
Variables = dict[str, Any]


@dataclass(eq=False)
class Loop:
    file: str
    node: ast.While | ast.For
    tables: list[Variables] = field(default_factory=list)
    """The dicts and arrays in sight, before the first turn and after each one."""
    tested: dict[int, Variables] = field(default_factory=dict)
    """For each turn, it holds the numbers and flags that the stop test read."""
    stop_line: int = 0
    twins: tuple[str, str] | None = None
    """These are two tables that the loop compares, and that are then the same object."""

    def __post_init__(self) -> None:
        tests = [self.node.test] if isinstance(self.node, ast.While) else []
        for node in ast.walk(self.node):
            if isinstance(node, ast.If) and isinstance(node.body[-1], ast.Break | ast.Return):
                tests.append(node.test)
        self.tests = {test.lineno: test for test in tests if not isinstance(test, ast.Constant)}
        self.stop_line = self.node.lineno
        self._compared: dict[int, list[tuple[str, str]]] = {}  # the names in a difference, by line
        for node in ast.walk(self.node):
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
                pairs = product(_names(node.left), _names(node.right))
                self._compared.setdefault(node.lineno, []).extend(p for p in pairs if p[0] != p[1])

    @property
    def is_idle(self) -> bool:
        is_long = isinstance(self.node, ast.While) and len(self.tables) > 12
        return is_long and repr(self.tables[-1]) == repr(self.tables[-7])

    @property
    def jumps(self) -> list[int]:
        """Return the lines that cut an inner loop short."""
        inner = [
            node
            for node in ast.walk(self.node)
            if isinstance(node, ast.For) and node is not self.node
        ]
        return sorted(
            {n.lineno for loop in inner for n in ast.walk(loop) if isinstance(n, ast.Break)}
        )

    @property
    def stop_lines(self) -> list[int]:
        """Return the stop test, and then the lines of the loop that set what it reads."""
        read = _names(self.tests[self.stop_line]) if self.stop_line in self.tests else []
        setters = {
            node.lineno
            for node in ast.walk(self.node)
            if isinstance(node, ast.Assign) and set(_names(node.targets[0])[:1]) & set(read)
        }
        return [self.stop_line, *sorted(setters - {self.stop_line}, reverse=True)]

    def on_line(self, frame: FrameType) -> None:
        if test := self.tests.get(frame.f_lineno):
            read = {name: frame.f_locals.get(name) for name in _names(test)}
            self.tested[len(self.tables)] = {n: v for n, v in read.items() if isinstance(v, Real)}
            self.stop_line = frame.f_lineno
        for names in self._compared.get(frame.f_lineno, []):
            first, second = (frame.f_locals.get(name) for name in names)
            if first is second and (isinstance(first, dict) or hasattr(first, "dtype")):
                self.twins = names

    def note_tables(self, frame: FrameType) -> None:
        in_sight = frame.f_locals | getattr(frame.f_locals.get("self"), "__dict__", {})
        self.tables.append(
            {
                name: copy(value)
                for name, value in in_sight.items()
                if isinstance(value, dict) or getattr(value, "ndim", 0) == 1
            }
        )


def watch(
    function: Callable[..., Any], *arguments: Any, is_endless: bool = False
) -> tuple[Any, list[Loop]]:
    """Return what the call returns or raises, and its loops: the likeliest to be the main one
    first.
    """
    loops, nb_turns = dict[tuple[str, int], Loop](), 0
    candidates: dict[str, dict[int, ast.While | ast.For]] = {}

    def on_call(frame: FrameType, event: str, _: object) -> Any:
        name = frame.f_code.co_filename
        if name not in candidates:
            candidates[name] = _loops_of(name) if current_test().owns(name) else {}
        if not candidates[name] or frame.f_code.co_name.startswith("<"):
            return None
        running: list[Loop] = []
        last_line = 0

        def on_line(frame: FrameType, event: str, _: object) -> Any:
            nonlocal nb_turns, last_line
            line = frame.f_lineno
            while running and (event == "return" or not _holds(running[-1].node, line)):
                running.pop().note_tables(frame)
            if event != "line":
                return on_line
            node = candidates[name].get(line)
            if node and not (_holds(node.body[0], last_line)):
                if (nb_turns := nb_turns + 1) > MAX_TURNS:
                    raise Endless(message("too-many-turns"))
                loop = loops.setdefault((name, line), Loop(name, node))
                if loop not in running:
                    running.append(loop)
                    loop.tables, loop.tested = [], {}
                loop.note_tables(frame)
                if is_endless and loop.is_idle:
                    raise Endless(message("too-many-turns"))
            for loop in running:
                loop.on_line(frame)
            last_line = line
            return on_line

        return on_line

    previous = sys.gettrace()
    sys.settrace(on_call)
    try:
        outcome = function(*arguments)
    except FAILURES as error:
        outcome = error
    finally:
        sys.settrace(previous)
    return outcome, sorted(loops.values(), key=lambda loop: isinstance(loop.node, ast.For))


def _names(test: ast.expr) -> list[str]:
    return [node.id for node in ast.walk(test) if isinstance(node, ast.Name)]


def _holds(node: ast.stmt, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or 0)


def _loops_of(file: str) -> dict[int, ast.While | ast.For]:
    """Return each `while`, and each `for` over a range, by the first line of its body."""
    linecache.checkcache(file)
    with suppress(SyntaxError):
        return {
            node.body[0].lineno: node
            for node in ast.walk(ast.parse("".join(linecache.getlines(file))))
            if isinstance(node, ast.While)
            or (isinstance(node, ast.For) and ast.unparse(node.iter).startswith("range("))
        }
    return {}
