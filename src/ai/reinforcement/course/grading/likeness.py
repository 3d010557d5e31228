"""Tell when two solutions are the same but for names, comments and layout."""

import ast
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256

from ai.reinforcement.course.exercise import Exercise


def fingerprint(exercise: Exercise, source: str | bytes) -> str:
    """Return a digest of the functions that differ from the stub's, or "" if none does."""
    with suppress(SyntaxError, ValueError, RecursionError):
        if own := _functions(source) - _functions(exercise.statement.stub):
            return sha256("\n".join(sorted(own)).encode()).hexdigest()[:16]
    return ""


@lru_cache(maxsize=256)
def _functions(source: str | bytes) -> set[str]:
    tree = ast.parse(source)
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    statements = [*tree.body, *(statement for node in classes for statement in node.body)]
    return {" ".join(_words(each, {})) for each in statements if isinstance(each, ast.FunctionDef)}


def _words(node: ast.AST, numbers: dict[str, str]) -> list[str]:
    """Replace each name by the rank at which it first comes."""

    def ranked(name: str) -> list[str]:
        return [numbers.setdefault(name, f"#{len(numbers)}")]

    match node:
        case ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None) | ast.Pass():
            return []
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            return _words(ast.Assign([target], value), numbers)
        case ast.Name(id=name) | ast.arg(arg=name):
            return ranked(name)
        case ast.Attribute(value=ast.Name(id="self"), attr=name):
            return ranked(f".{name}")
        case ast.Constant(value=constant):
            return [repr(constant)]
    returns = getattr(node, "returns", None)
    parts = (part for part in ast.iter_child_nodes(node) if part is not returns)
    inside = [word for part in parts for word in _words(part, numbers)]
    return [type(node).__name__, getattr(node, "attr", ""), "(", *inside, ")"]
