"""Which functions of a file are still to be written."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache


@lru_cache(maxsize=256)
def unwritten(source: str | bytes) -> list[str]:
    """Return the functions that still end as in the stub, by raising NotImplementedError."""
    with suppress(SyntaxError, ValueError):
        return [each.name for each in _functions(ast.parse(source)) if _is_left(each.body[-1])]
    return []


@lru_cache(maxsize=256)
def outline(source: str | bytes) -> list[str] | None:
    """Return the code without docstrings, imports, signatures, answers or main guards, if it
    parses.
    """
    with suppress(SyntaxError, ValueError):
        return list(map(ast.dump, _statements(ast.parse(source))))
    return None


def _statements(node: ast.Module | ast.ClassDef | ast.FunctionDef) -> Iterator[ast.stmt]:
    body = node.body if ast.get_docstring(node) is None else node.body[1:]
    for statement in body:
        if isinstance(statement, ast.ClassDef | ast.FunctionDef):
            yield from _statements(statement)
        elif isinstance(statement, ast.Import | ast.ImportFrom) or _is_answer(statement):
            continue
        elif not (isinstance(statement, ast.If) and "__main__" in ast.dump(statement.test)):
            yield statement


def _functions(node: ast.Module | ast.ClassDef) -> Iterator[ast.FunctionDef]:
    for statement in node.body:
        if isinstance(statement, ast.FunctionDef):
            yield statement
        elif isinstance(statement, ast.ClassDef):
            yield from _functions(statement)


def _is_answer(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign) and ast.unparse(statement).startswith("ANSWER_")


def _is_left(statement: ast.stmt) -> bool:
    return ast.unparse(statement).startswith("raise NotImplementedError")
