"""Take the definitions out of a notebook, and leave its trials."""

import ast
import json
import re
from contextlib import suppress


def definitions_in(notebook: bytes) -> str:
    """Return its imports, functions and classes, and the assignments that those rest on."""
    try:
        cells = json.loads(notebook)["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (KeyError, TypeError):
        raise ValueError("it is not a Jupyter notebook") from None
    statements: list[ast.stmt] = []
    for source in sources:
        with suppress(SyntaxError):  # a cell that cannot run defines nothing
            statements += ast.parse(re.sub(r"(?m)^\s*[%!].*", "", source)).body
    definitions = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef
    kept: set[ast.stmt] = {each for each in statements if isinstance(each, definitions)}
    needed = set[str]().union(*(_globals_of(each) for each in kept))
    for each in reversed(statements):
        names = _names(each, ast.Store) if isinstance(each, ast.Assign | ast.AnnAssign) else set()
        if names & needed or any(name.startswith("ANSWER_") for name in names):
            kept.add(each)
            needed |= _names(each, ast.Load)
    return "".join(f"{ast.unparse(each)}\n" for each in statements if each in kept)


def _globals_of(definition: ast.stmt) -> set[str]:
    parameters = {node.arg for node in ast.walk(definition) if isinstance(node, ast.arg)}
    return _names(definition, ast.Load) - _names(definition, ast.Store) - parameters


def _names(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    parts = (part for part in ast.walk(node) if isinstance(part, ast.Name))
    return {part.id for part in parts if isinstance(part.ctx, use)}
