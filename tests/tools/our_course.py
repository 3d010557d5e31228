"""The project's own course."""

from pathlib import Path

from ai.reinforcement.course.checking.wording import whole_text
from ai.reinforcement.course.manifest import read_course
from ai.reinforcement.testing.messages import message

ROOT = Path(__file__).parents[2]
COURSE = read_course(ROOT)
EXERCISES = COURSE.exercises
CORRECTIONS = ROOT / "corrections"


def says(report, code, **fields):
    """Whether the report holds that message, whatever its wording is."""
    return "".join(message(code, **fields).split()) in "".join(whole_text(report).split())
