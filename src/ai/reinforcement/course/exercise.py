"""One exercise of a course, and where its files lie."""

import ast
import json
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from ai.reinforcement.course.functions import outline
from ai.reinforcement.course.toml_tables import CourseError

_IN_WHEEL = Path(__file__).parent / "material"
PACKAGED = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[4]
"""The course that comes with the package: its copy in the wheel, or else the checkout."""

MANIFEST, GENERATED, HANDOUT = "course.toml", "course.stubs.json", "handout.json"
WORK, CORRECTIONS, SUITE = "exercises", "corrections", "tests/course"
KEPT_BACK, LESSONS = "tests/kept_back", "docs/lessons"
WEB = "src/web"  # the code of the site's pages, in the packaged course only

_QUESTION = re.compile(r"^# Question (\d+)[.:] (.*(?:\n#.*)*)\nANSWER_\1\b", re.MULTILINE)
_ANSWER = re.compile(
    r"""^ANSWER_(\d+) *= *(r?(\"{3}|'{3}|"|').*?(?<!\\)\3)""", re.MULTILINE | re.DOTALL
)


class Statement(NamedTuple):
    """What a student needs. `ai-rl stubs` takes it out of the correction."""

    stub: str
    hints: list[str]


@dataclass(frozen=True, eq=False)
class Exercise:
    root: Path
    name: str
    part: str
    level: str
    optional: bool = False
    off_limits: tuple[str, ...] = ()
    """The library's functions that would do the student's work."""
    in_library: bool = False
    experiment: bool = False
    seconds: float = 2.0
    """A test that takes more processor time than this counts as an endless loop."""
    points: float = 1
    question_points: float = 0
    """Each question, which is marked by hand, earns that many points."""
    needs_correction: str = ""
    """The exercise whose correction its tests use."""
    is_withheld: bool = False
    """Whether the packaged correction must not stand in for a missing one."""

    @property
    def file_name(self) -> str:
        return f"{self.name}.py"

    @property
    def test_path(self) -> Path:
        return self.root / SUITE / f"test_{self.file_name}"

    @property
    def test_paths(self) -> list[Path]:
        """Return the tests that students have, and then any that are kept back for grading."""
        kept_back = self.root / KEPT_BACK / self.test_path.name
        return [self.test_path, kept_back] if kept_back.is_file() else [self.test_path]

    @cached_property
    def statement(self) -> Statement:
        if self.name not in (statements := read_statements(self.root)):
            raise CourseError(f"{self.root / GENERATED} lacks {self.name}. Run: ai-rl stubs")
        return statements[self.name]

    @property
    def title(self) -> str:
        return self.statement.stub.partition("\n")[0].strip('".')

    @cached_property
    def required_names(self) -> list[str]:
        """Return the functions and classes of the stub that are left to the student."""
        definitions = ast.parse(self.statement.stub).body
        return [
            each.name
            for each in definitions
            if isinstance(each, ast.FunctionDef | ast.ClassDef)
            and "NotImplementedError" in ast.dump(each)
        ]

    @cached_property
    def questions(self) -> dict[str, str]:
        """Return the questions by their label, such as `magic_tram.1`."""
        found = _QUESTION.findall(self.statement.stub)
        return {f"{self.name}.{number}": text.replace("\n#", "") for number, text in found}

    def answers_in(self, source: bytes) -> dict[str, str]:
        """Return the answers by the label of their question, even if the file does not parse."""
        answers = {}
        for number, literal, quotes in _ANSWER.findall(source.decode("utf-8-sig", "replace")):
            text = literal.removeprefix("r")[len(quotes) : -len(quotes)]
            text = text.replace("\\n", "\n") if len(quotes) == 1 else text
            answers[f"{self.name}.{number}"] = dedent(text).strip()
        return {label: text for label, text in answers.items() if text}

    @property
    def correction_path(self) -> Path | None:
        """Return the course's own correction, or else the packaged one if the task is the same."""
        own, packaged = (root / CORRECTIONS / self.file_name for root in (self.root, PACKAGED))
        if own.is_file() or self.is_withheld:
            return own if own.is_file() else None
        theirs, ours = (read_statements(root).get(self.name) for root in (PACKAGED, self.root))
        return packaged if packaged.is_file() and ours in (None, theirs) else None

    @cached_property
    def correction(self) -> str:
        if (path := self.correction_path) is None:
            raise CourseError(f"this course does not include the correction of {self.name}")
        return path.read_text(encoding="utf-8-sig")

    def is_stub(self, content: bytes) -> bool:
        text = content.decode("utf-8-sig", errors="replace")
        return text.splitlines() == self.statement.stub.splitlines()

    def is_started(self, folder: Path) -> bool:
        """Return whether the code differs from the stub's. That of an earlier release does not."""
        path = folder / self.file_name
        return path.is_file() and outline(path.read_bytes()) != outline(self.statement.stub)

    def is_untouched(self, folder: Path) -> bool:
        """Return whether the folder holds the bare stub, or no such file at all."""
        path = folder / self.file_name
        return not path.is_file() or self.is_stub(path.read_bytes())


def read_statements(root: Path) -> dict[str, Statement]:
    if not (path := root / GENERATED).is_file():
        return {}
    try:
        return dict(_statements_in(path.read_bytes()))
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise CourseError(f"{path} is damaged ({error}). Delete it, and run: ai-rl stubs") from None


@lru_cache(maxsize=2)
def _statements_in(text: bytes) -> dict[str, Statement]:
    entries = json.loads(text).items()
    return {name: Statement("".join(each["stub"]), each["hints"]) for name, each in entries}


def statements_as_json(statements: dict[str, Statement]) -> bytes:
    entries = {
        name: {"stub": stub.splitlines(keepends=True), "hints": hints}
        for name, (stub, hints) in statements.items()
    }
    return json.dumps(entries, indent=1).encode() + b"\n"
