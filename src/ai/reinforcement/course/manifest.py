"""A course is a folder with a `course.toml`, which `docs/exercises.md` describes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from keyword import iskeyword
from pathlib import Path

from ai.reinforcement._support.text import suggestion
from ai.reinforcement.course.exercise import (
    KEPT_BACK,
    MANIFEST,
    PACKAGED,
    WORK,
    Exercise,
    read_statements,
)
from ai.reinforcement.course.handout_record import Handout
from ai.reinforcement.course.toml_tables import Table


@dataclass(frozen=True)
class Course:
    root: Path
    exercises: dict[str, Exercise]
    parts: tuple[str, ...]
    maintainers_tests: tuple[str, ...]
    credit: dict[str, float]
    """The share of the points that some named mistakes earn."""
    workspace: Path | None
    """The folder that holds the student's `exercises/`, if we are in one."""

    @property
    def work(self) -> Path:
        if self.workspace is None or not (self.workspace / WORK).is_dir():
            raise ValueError(
                "there is no exercises folder here or above. Go to your workspace, or make one "
                "with: ai-rl init DIR"
            )
        return self.workspace / WORK

    def find(self, name: str) -> Exercise:
        """Takes `sarsa`, `SARSA`, `exercises/sarsa.py` or `4` alike."""
        key = Path(name).stem.lower().replace("-", "_")
        key = {str(number): known for number, known in enumerate(self.exercises, 1)}.get(key, key)
        if key in self.exercises:
            return self.exercises[key]
        advice = suggestion(key, self.exercises) or f" They are: {', '.join(self.exercises)}."
        raise ValueError(f"there is no exercise {name!r}.{advice}")

    def select(self, lists: Iterable[str]) -> list[Exercise]:
        """Select by lists of exercises, parts or `all`, with commas between. They come in order."""
        chosen = set()
        for text in filter(None, (text.strip() for each in lists for text in each.split(","))):
            part = [
                e for e in self.exercises.values() if text.casefold() in (e.part.casefold(), "all")
            ]
            chosen |= set(
                map(self.find, text.split()) if text in self.exercises or not part else part
            )
        return [exercise for exercise in self.exercises.values() if exercise in chosen]

    def is_for_maintainers(self, path: Path) -> bool:
        return any(path.is_relative_to(self.root / folder) for folder in self.maintainers_tests)

    def other_tests(self) -> list[Path]:
        """Return the test files that belong to no exercise."""
        owned = {exercise.test_path for exercise in self.exercises.values()}
        owned |= set((self.root / KEPT_BACK).rglob("*"))
        found = {*self.root.glob("tests/**/test_*.py"), *self.root.glob("tests/**/*_test.py")}
        return sorted(path for path in found - owned if not self.is_for_maintainers(path))


def find_workspace(start: Path) -> Path | None:
    """Return the folder of a course or of a student that `start` lies in. Nothing in it is read."""
    for folder in [start := start.resolve(), *start.parents]:
        if (folder / MANIFEST).is_file():
            return folder
        # A workspace of format 1 has no manifest.
        if any((folder / WORK / f"{name}.py").is_file() for name in read_statements(PACKAGED)):
            return folder
    return None


def find_course(start: Path) -> Course:
    """Return the course that `start` lies in, or else the packaged one."""
    workspace = find_workspace(start)
    if workspace and (workspace / MANIFEST).is_file():
        return read_course(workspace)
    return replace(read_course(PACKAGED), workspace=workspace)


def read_course(root: Path) -> Course:
    manifest = Table.read(root / MANIFEST)
    manifest.checked(
        "part", "exercise", part=list, exercise=list, maintainers_tests=list, credit=dict
    )
    handout = Handout.of(root)
    is_optional: dict[str, bool] = {}
    for table in manifest.tables("part"):
        part = table.checked("name", name=str, optional=bool)
        if part["name"] in is_optional:
            raise table.fault(f"the part {part['name']!r} is listed twice", "name")
        is_optional[part["name"]] = part.get("optional", False)
    exercises: dict[str, Exercise] = {}
    for table in manifest.tables("exercise"):
        if table.values.get("name") in handout.unreleased:
            continue
        exercise = replace(_exercise(root, table, is_optional), is_withheld=handout.is_graded)
        if exercises.setdefault(exercise.name, exercise) is not exercise:
            raise table.fault(f"the exercise {exercise.name!r} is listed twice", "name")
    for name, share in (credit := manifest.values.get("credit", {})).items():
        if type(share) not in (int, float) or not 0 <= share <= 1:
            raise manifest.fault(f"the credit for {name!r} must be from 0 to 1", "credit")
    return Course(
        root, exercises, tuple(is_optional), manifest.texts("maintainers_tests"), credit, root
    )


def why_not_a_name(name: str) -> str | None:
    if name.isidentifier() and name.isascii() and name.islower() and not iskeyword(name):
        return "'shared' names the file of shared mistakes" if name == "shared" else None
    return f"{name!r} cannot name a module: use lower-case letters, digits and _"


def _exercise(root: Path, table: Table, is_optional: dict[str, bool]) -> Exercise:
    values = table.checked(
        *("name", "part", "level"),
        **dict.fromkeys(("name", "part", "level"), str),
        **dict.fromkeys(("in_library", "experiment", "optional"), bool),
        off_limits=list,
        **dict.fromkeys(("seconds", "points", "question_points"), float),
        needs_correction=str,
    )
    if fault := why_not_a_name(values["name"]):
        raise table.fault(fault, "name")
    part = {name.casefold(): name for name in is_optional}.get(values["part"].casefold())
    if part is None:
        advice = suggestion(values["part"], is_optional)
        raise table.fault(f"there is no [[part]] {values['part']!r}.{advice}", "part")
    if not 0 < values.get("seconds", 1) <= 600:
        raise table.fault("seconds must be above 0, and at most 600", "seconds")
    for key in "points", "question_points":
        if not 0 <= values.get(key, 0) <= 10_000:
            raise table.fault(f"{key} must be from 0 to 10,000", key)
    values = {"optional": is_optional[part]} | values | {"part": part}
    values["off_limits"] = table.texts("off_limits")
    if not (exercise := Exercise(root, **values)).test_path.is_file():
        raise table.fault(f"{exercise.test_path.relative_to(root)} is missing", "name")
    return exercise
