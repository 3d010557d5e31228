"""Read the `[[tables]]` of a file that an instructor types, and place each fault on its line."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ai.reinforcement._support.text import suggestion

KINDS = {
    str: "a text in quotes",
    bool: "true or false",
    float: "a number",
    list: "a [list]",
    dict: "a [table]",
}


class CourseError(ValueError):
    """A fault in a course's own files, which is never a student's."""


@dataclass
class Table:
    path: Path
    lines: list[str]
    values: dict[str, Any]
    first_line: int = 0
    name: str = ""

    @classmethod
    def read(cls, path: Path) -> "Table":
        try:
            text = path.read_text(encoding="utf-8-sig")
            return cls(path, text.splitlines(), tomllib.loads(text))
        except ValueError as error:
            raise CourseError(f"{path}: not valid TOML in UTF-8: {error}") from None

    def fault(self, problem: str, key: str = "") -> CourseError:
        line = self.first_line
        for number in range(self.first_line + bool(self.name), len(self.lines)):
            if re.match(rf"\s*\[*\s*{re.escape(key)}\s*[=\]]", self.lines[number]):
                line = number
                break
        return CourseError(f"{self.path}, line {line + 1}: {problem}")

    def checked(self, *required: str, **kinds: type) -> dict[str, Any]:
        """Return the values, if their keys are among `kinds`, each of its kind."""
        for key, value in self.values.items():
            if key not in kinds:
                advice = suggestion(key, kinds) or f" The keys are: {', '.join(kinds)}."
                raise self.fault(f"unknown key {key!r}.{advice}", key)
            if type(value) is not kinds[key] and (type(value), kinds[key]) != (int, float):
                wanted = f"[[{key}]] tables" if isinstance(value, dict) else KINDS[kinds[key]]
                raise self.fault(f"{key} must be {wanted}, not {value!r}", key)
        for key in required:
            if key not in self.values:
                raise self.fault(f"{self.name or 'the file'} has no {key}")
        return self.values

    def texts(self, key: str) -> tuple[str, ...]:
        if not all(isinstance(item, str) for item in self.values.get(key, [])):
            raise self.fault(f"{key} must list texts in quotes", key)
        return tuple(self.values.get(key, []))

    def tables(self, key: str) -> list["Table"]:
        name = f"{self.name}.{key}".lstrip(".")
        header = re.compile(rf"\s*\[\[\s*{re.escape(name)}\s*\]\]")
        firsts = (n for n in range(self.first_line, len(self.lines)) if header.match(self.lines[n]))
        if not all(isinstance(values, dict) for values in self.values.get(key, [])):
            raise self.fault(f"write each {key} as a [[{name}]] table", key)
        return [
            Table(self.path, self.lines, values, next(firsts, self.first_line), name)
            for values in self.values.get(key, [])
        ]
