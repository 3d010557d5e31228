"""The project's own course."""

from pathlib import Path

from ai.reinforcement.course.manifest import read_course

ROOT = Path(__file__).parents[2]
COURSE = read_course(ROOT)
EXERCISES = COURSE.exercises
CORRECTIONS = ROOT / "corrections"
