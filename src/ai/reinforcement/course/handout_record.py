"""What a workspace remembers of how it was handed out."""

import json
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Self

from ai.reinforcement._support.writing import write_file
from ai.reinforcement.course.exercise import HANDOUT
from ai.reinforcement.course.toml_tables import CourseError


@dataclass
class Handout:
    files: dict[str, str] = field(default_factory=dict)
    """The digest of each file as it was handed out. One that still has it holds nobody's work."""
    unreleased: list[str] = field(default_factory=list)
    """The exercises of the manifest that are still to come."""
    waiting: list[str] = field(default_factory=list)
    """These exercises are released as soon as the correction that they need is."""
    is_graded: bool = False
    is_of_own_course: bool = False
    """If so, the packaged course must never take its place."""

    @classmethod
    def of(cls, root: Path) -> Self:
        return cls.from_text(
            (root / HANDOUT).read_bytes() if (root / HANDOUT).is_file() else b"{}", root
        )

    @classmethod
    def from_text(cls, text: bytes, root: Path) -> Self:
        try:
            return cls(**json.loads(text))
        except (TypeError, ValueError) as error:
            raise CourseError(f"{root / HANDOUT} is damaged ({error})") from None

    def write(self, root: Path) -> None:
        write_file(root / HANDOUT, json.dumps(asdict(self), indent=1).encode() + b"\n")


def digest(content: bytes) -> str:
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
