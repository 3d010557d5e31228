"""What a check finds, as plain data. The terminal, pytest and the grader each render it."""

import json
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from ai.reinforcement.course.explaining.explanation import Formula
from ai.reinforcement.course.mistakes import Mistake
from ai.reinforcement.testing.evidence import Evidence
from ai.reinforcement.testing.messages import code_of

OTHER_TESTS = "other tests"  # the name of the report on the tests that belong to no exercise


class Kind(StrEnum):
    PASSED = "passed"
    NOT_STARTED = "not started"
    UNDER_WAY = "under way"
    """What is written is right so far, and something is still to write."""
    WRONG_ANSWER = "wrong answer"
    WRONG_TYPE = "wrong type"
    EXCEPTION = "exception"
    MISSING = "missing"
    SYNTAX_ERROR = "syntax error"
    ENDLESS_LOOP = "endless loop"
    OUT_OF_MEMORY = "out of memory"
    HANDED_OVER = "handed over"
    EXIT = "exit"
    INPUT = "input"
    CRASH = "crash"
    FAILED_TEST = "failed test"
    """An ordinary test, which takes no `solution`."""
    NOT_GRADED = "not graded"
    COURSE_FAULT = "course fault"
    """The course or the checker is at fault, and the student is not."""


UNWRITTEN = Kind.NOT_STARTED, Kind.UNDER_WAY


@dataclass
class Line:
    """A line of the student's own code."""

    file: str
    number: int
    source: str
    column: int | None = None
    note: str = ""


@dataclass
class Failure:
    kind: Kind
    message: str
    lines: list[Line] = field(default_factory=list)
    advice: str = ""
    evidence: Evidence | None = None
    """The case, the frames played and the right updates."""
    formula: Formula | None = None
    test: str = ""
    mistakes: list[Mistake] = field(default_factory=list)
    is_fatal: bool = False
    """Whether it costs the whole exercise."""
    output: str = ""
    """What the student's code printed in that test."""
    code: str = ""
    """The code of its message in `testing/messages.toml`, or else its kind, with hyphens."""
    advice_code: str = ""
    error_type: str = ""
    """The name of the exception that the student's code raised, if it raised one."""

    def __post_init__(self) -> None:
        self.code = self.code or code_of(self.message, self.kind.replace(" ", "-"))
        self.message = str(self.message)


@dataclass
class Report:
    name: str
    nb_passed: int = 0
    nb_tests: int = 0
    failures: list[Failure] = field(default_factory=list)
    """The first, and then any later one that costs the whole exercise."""
    trace: str = ""
    has_idea: bool | None = None
    """Whether the tests marked `idea` all pass. None if the exercise has none."""
    is_cut: bool = False
    """Whether a failure kept the later tests from running."""
    remarks: list[str] = field(default_factory=list)
    remark_codes: list[str] = field(default_factory=list)
    functions: dict[str, str] = field(default_factory=dict)
    """How each function of the stub stands."""
    achievement: str = ""
    """What the code that passed has just done."""
    command: str = ""
    """This command shows that achievement."""
    output: str = ""
    """What the code printed, in the first test that it passed and printed in."""

    @classmethod
    def of(cls, name: str, kind: Kind, message: str = "") -> "Report":
        return cls(name, failures=[Failure(kind, message)])

    @property
    def kind(self) -> Kind:
        return self.failures[0].kind if self.failures else Kind.PASSED

    @property
    def code(self) -> str:
        return self.failures[0].code if self.failures else "passed"

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def mistakes(self) -> list[str]:
        return [mistake.name for failure in self.failures for mistake in failure.mistakes]

    @property
    def score(self) -> float:
        """Return the share of the tests that pass, rounded down to the hundredth."""
        return 100 * self.nb_passed // max(self.nb_tests, 1) / 100

    def as_data(self) -> dict[str, Any]:
        """Return what `ai-rl check --json` prints. JSON has no NaN, so None takes its place."""
        summary = {"passed": self.passed, "kind": self.kind, "code": self.code}
        text = json.dumps(summary | {"mistakes": self.mistakes} | asdict(self))
        data: dict[str, Any] = json.loads(text, parse_constant=lambda _: None)
        return data
