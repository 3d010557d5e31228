"""The exercises, in order. Everything else about one is read from its correction."""

import ast
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ai.reinforcement._support.text import suggestion

_PACKAGED = Path(__file__).parent / "material"
MATERIAL = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[4]
"""The folder that holds `corrections/` and `tests/course/`: in the wheel, or else the checkout."""
SUITE = MATERIAL / "tests" / "course"
CORRECTIONS = MATERIAL / "corrections"

NOT_STARTED = "not started"

_LEARNERS = ("train",)
_PLANNERS = ("solve",)


@dataclass(frozen=True)
class Exercise:
    name: str
    off_limits: tuple[str, ...] = ()
    """The library's functions that would do the student's work."""
    in_library: bool = True
    is_experiment: bool = False
    optional: bool = False
    seconds: float = 2.0
    """Of processor time for one test, after which a loop counts as endless."""

    @property
    def file_name(self) -> str:
        return f"{self.name}.py"

    @property
    def correction(self) -> str:
        return _read(CORRECTIONS / self.file_name)

    @property
    def title(self) -> str:
        return self.correction.partition("\n")[0].strip('".')

    @property
    def level(self) -> str:
        return str(re.findall(r"^Level: (\w+)", self.correction, re.MULTILINE)[0])

    @property
    def hints(self) -> list[str]:
        for statement in ast.parse(self.correction).body:
            match statement:
                case ast.Assign(targets=[ast.Name(id="HINTS")], value=value):
                    return list(ast.literal_eval(value))
        return []


def _experiment(name: str) -> Exercise:
    return Exercise(name, in_library=False, is_experiment=True, seconds=8.0)


EXERCISES = {
    exercise.name: exercise
    for exercise in [
        Exercise(
            "environment",
            off_limits=(
                "EnvironmentFromMDP.format_outcomes_for_choice",
                "EnvironmentFromMDP.outcome_from_state_and_action",
                "Environment.yield_frame_in_episode",
            ),
        ),
        Exercise("model_based_monte_carlo", (*_LEARNERS, "export_to_MDPMapping")),
        Exercise("model_free_monte_carlo", _LEARNERS),
        Exercise("sarsa", _LEARNERS),
        Exercise("qlearning", _LEARNERS),
        _experiment("magic_tram"),
        Exercise(
            "epsilon_greedy",
            ("EpsilonGreedyPolicy.action_from_state", "EpsilonGreedyPolicy.action_probabilities"),
        ),
        Exercise("qlearning_with_update", _LEARNERS),
        _experiment("swamp_isle"),
        Exercise("value_iteration", (*_PLANNERS, "quality", "greedy_policy")),
        _experiment("frozen_lake"),
        Exercise("write_a_test", _LEARNERS, in_library=False, seconds=8.0),
        Exercise("policy_iteration", _PLANNERS, optional=True),
        Exercise("sarsa_with_update", _LEARNERS, optional=True),
        Exercise("expected_sarsa", _LEARNERS, optional=True),
        Exercise("n_step_sarsa", _LEARNERS, optional=True),
    ]
}


def find_exercise(name: str) -> Exercise:
    """Takes `sarsa`, `SARSA`, `exercises/sarsa.py` or `4` alike."""
    key = Path(name).stem.lower().replace("-", "_")
    key = {str(number): known for number, known in enumerate(EXERCISES, start=1)}.get(key, key)
    if key in EXERCISES:
        return EXERCISES[key]
    advice = suggestion(key, EXERCISES) or f" They are: {', '.join(EXERCISES)}."
    raise ValueError(f"there is no exercise {name!r}.{advice}")


@cache
def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
