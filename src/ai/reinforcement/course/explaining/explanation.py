"""What comes of looking into a failure."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

from ai.reinforcement.testing.evidence import Evidence
from ai.reinforcement.testing.verdicts import show


@dataclass
class Quote:
    """A line of the student's to point at."""

    file: str
    line: int
    note: str = ""


@dataclass
class Formula:
    """A student's own arithmetic beside the right one. Marks are carets, under what differs."""

    setting: str
    yours: str
    your_marks: str
    right: str
    right_marks: str
    value: float = 0.0
    update: int = 0
    """For a learner, this is the number of the update."""
    nb_zeros: int = 0
    """It counts the zeros that stand where a name would say more."""
    is_opaque: bool = False
    """Whether the marked part holds a number whose history is lost."""
    quotes: list[Quote] = field(default_factory=list)
    """The lines that made it, those of the marked part first."""

    def text(self) -> str:
        where = "".join(f"   ({quote.file}:{quote.line})" for quote in self.quotes[:1])
        rows = [
            ("Your code computed", self.yours + where),
            ("", self.your_marks),
            ("It should be", self.right),
            ("", self.right_marks),
        ]
        return "\n".join([self.setting, *(f"{head:19}{row}" for head, row in rows if row)])


@dataclass
class Explanation:
    error: BaseException
    """It is that of the smallest case that was found."""
    evidence: Evidence | None = None
    seen: str = ""
    """What the student's control flow was seen to do."""
    quotes: list[Quote] = field(default_factory=list)
    formula: Formula | None = None


def variables_of(source: str, variables: Mapping[str, Any], *, small: bool = False) -> list[str]:
    """Return `name = value` for each variable that a line of code names, if it holds data."""
    texts = (
        f"{name} = {show(variables[name])}"
        for name in dict.fromkeys(re.findall(r"(?<![\w.])[^\W\d]\w*", source))
        if isinstance(variables.get(name, ...), Real | Collection | None)
    )
    return [text[:160] for text in texts if not small or (len(text) < 40 and "\n" not in text)][:6]
