"""A recording for the page, from the settings of its controls."""

from contextlib import chdir
from functools import lru_cache
from inspect import signature
from typing import Any

from ai.reinforcement.course.checking.own_learners import as_own
from ai.reinforcement.course.manifest import Course
from ai.reinforcement.course.player.as_json import recording_as_json
from ai.reinforcement.course.player.game import Game
from ai.reinforcement.course.player.planning import PLANNERS
from ai.reinforcement.course.player.recording import Recording
from ai.reinforcement.course.site.ticking import ticking
from ai.reinforcement.experiments.scheduler import StopLearner
from ai.reinforcement.experiments.settings import Setting, parse_options
from ai.reinforcement.problems.grid.mdp import MDPGrid
from ai.reinforcement.problems.loading import BUILT_IN, LiveProblem, load_problem
from ai.reinforcement.tabular_mdp import TabularMDP, tabulate

MAX_STATES = 2_000
SLIPS = "slip_probability", "fail_probability"


def record_for_page(course: Course, given: dict[str, Any]) -> dict[str, Any]:
    name, moves, seed = given.get("learner", ""), given.get("moves", []), given.get("seed", 0)
    learner = None if not name else name if name in PLANNERS else Setting.parse(name)
    if isinstance(learner, Setting) and learner.updates_policy:
        learner.parameters |= {k: given[k] for k in ("learning_rate", "epsilon") if k in given}
    planner = None
    if learner and given.get("mine"):
        learner, planner = as_own(course, learner, seed, ticking)

    def choose(recording: Recording) -> tuple[Any] | None:
        if (step := len(recording.moments)) >= len(moves) + given.get("steps", 0):
            raise StopLearner
        return (recording.actions[recording.waiting_in[0]][moves[step]],) if moves[step:] else None

    problem = _problem(course, given)
    game = Game(problem, learner, given.get("discount", 1.0), seed, planner)
    return recording_as_json(game.play(choose))


def _problem(course: Course, given: dict[str, Any]) -> TabularMDP | LiveProblem:
    name, options = given["problem"], parse_options(given.get("options", []))
    if ".py:" in name:  # the student's own, which may have changed, or never end
        with ticking(5, str(course.work)):
            return _loaded.__wrapped__(str(course.root / name), "", *options.items())
    if name == "painted" and not given.get("drawing", "").strip():
        raise ValueError("The grid is empty. Choose its rows and columns, or type it.")
    if name in BUILT_IN and given.get("slip") is not None:
        keys = (key for key in SLIPS if key in signature(BUILT_IN[name]).parameters)
        options |= dict.fromkeys(keys, given["slip"])
    elif drawing := given.get("drawing"):
        slip = [("slip_probability", given["slip"])] if given.get("slip") else []
        return _loaded("", drawing, *slip)
    with chdir(course.root):
        return _loaded(name, "", *options.items())


@lru_cache(maxsize=4)
def _loaded(name: str, drawing: str, *options: tuple[str, Any]) -> TabularMDP | LiveProblem:
    problem = MDPGrid(drawing, **dict(options)) if drawing else load_problem(name, **dict(options))
    if isinstance(problem, LiveProblem):
        return problem
    if len(problem.states) > MAX_STATES:
        raise ValueError(f"in a browser, a problem may have {MAX_STATES:,} states at most")
    return tabulate(problem)
