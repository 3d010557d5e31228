"""Known mistakes. Each is a few edits to the text of a correction, in `corrections/mistakes/`.

The edited correction serves twice: the checker compares a student's code with it, and
`ai-rl prove` shows that the tests reject it and name it.
"""

import ast
import json
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple, TypeAlias

from ai.reinforcement.course.exercise import Exercise
from ai.reinforcement.course.toml_tables import Table

Edits: TypeAlias = list[tuple[str, str]]  # (text of the correction, text in its place)


@dataclass(frozen=True)
class Mistake:
    name: str
    explanation: str
    """It gives the idea, and never the code."""
    misses_the_idea: bool = False
    """Whether it makes another algorithm, or none. Any other mistake is a slip."""


class Variant(NamedTuple):
    """One way to make a mistake."""

    mistake: Mistake
    edits: Edits
    source: str


@lru_cache(maxsize=64)
def variants_of(exercise: Exercise) -> list[Variant]:
    """Return none at all if the course has no correction of that exercise."""
    if exercise.correction_path is None:
        return []
    folder, correction = exercise.correction_path.parent / "mistakes", exercise.correction
    variants = []
    for path in folder / "shared.toml", folder / f"{exercise.name}.toml":
        if path.is_file():
            (file := Table.read(path)).checked(mistake=list)
            for table in file.tables("mistake"):
                variants += _variants(table, exercise, correction, path.stem == "shared")
    return variants


def mistakes_as_toml(exercise: Exercise) -> str:
    """Return the exercise's own mistakes and the shared ones, with nothing of other corrections."""
    lines = []
    for mistake, variants in groupby(variants_of(exercise), lambda variant: variant.mistake):
        lines += [
            "",
            "[[mistake]]",
            *(f"{key} = {_quoted(value)}" for key, value in vars(mistake).items()),
        ]
        lines += [f"[[mistake.variant]]\nedits = {_quoted(variant.edits)}" for variant in variants]
    return "\n".join(lines).lstrip() + "\n"


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def edited(source: str, edits: Edits) -> str | None:
    """Return None unless each old text stands exactly once."""
    for old, new in edits:
        if source.count(old) != 1:
            return None
        source = source.replace(old, new)
    return source


def _variants(table: Table, exercise: Exercise, correction: str, is_shared: bool) -> list[Variant]:
    kinds: dict[str, type] = {"name": str, "explanation": str, "variant": list}
    kinds |= {"exercises": list} if is_shared else {}
    values = table.checked(*kinds, **kinds, misses_the_idea=bool)
    if is_shared and exercise.name not in table.texts("exercises"):
        return []
    mistake = Mistake(values["name"], values["explanation"], values.get("misses_the_idea", False))
    variants = []
    for variant in table.tables("variant"):
        edits = variant.checked("edits", edits=list, exercises=list)["edits"]
        if not edits or any(type(e) is not list or [*map(type, e)] != [str, str] for e in edits):
            raise variant.fault('edits must be [["old text", "new text"], ...]', "edits")
        if exercise.name in (variant.texts("exercises") or [exercise.name]):
            source = correction
            for old, new in edits:
                if (count := source.count(old)) != 1:
                    place = f"stands {count} times in the correction of {exercise.name}"
                    raise variant.fault(f"this edit no longer applies: {old!r} {place}", "edits")
                source = source.replace(old, new)
            try:
                ast.parse(source)
            except SyntaxError as error:
                raise variant.fault(f"these edits break the syntax: {error.msg}", "edits") from None
            variants.append(Variant(mistake, edits, source))
    if not variants:
        raise table.fault(f"{mistake.name!r} has no variant for {exercise.name}")
    return variants
