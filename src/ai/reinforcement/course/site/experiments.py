"""Run an experiment for the page. What it would draw with Matplotlib becomes data."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from io import StringIO
from typing import Any
from unittest.mock import patch

import ai.reinforcement as rl
from ai.reinforcement.course.checking import core, guards
from ai.reinforcement.course.checking.feedback import describe
from ai.reinforcement.course.checking.report import Kind
from ai.reinforcement.course.checking.solutions import importing_from
from ai.reinforcement.course.checking.wording import failure_text, whole_text
from ai.reinforcement.course.manifest import Course
from ai.reinforcement.course.own_parts import Parts
from ai.reinforcement.course.player.as_json import finite, problem_as_json, table_as_json
from ai.reinforcement.course.site.ticking import ticking
from ai.reinforcement.experiments.compare import compare

Figure = list[dict[str, Any]]
SECONDS, MAX_OUTPUT = 40, 10_000


def run_in_page(course: Course, name: str, *, mine: bool) -> dict[str, Any]:
    exercise, folder, figures = course.exercises[name], course.work, Figure()
    check = partial(core.check, course, folder=folder, limits=ticking)
    # An endless loop is found sooner by the tests, which also say where it is.
    if (report := check(name)).kind in (Kind.ENDLESS_LOOP, Kind.OUT_OF_MEMORY):
        return {"output": "", "failure": whole_text(report), "credits": [], "figures": []}
    reports = {each: check(each) for each in course.exercises if mine and _is_part(course, each)}
    parts = Parts(course, folder, reports.__getitem__ if mine else None, is_slow=True)
    drawing = {
        "compare": partial(compare, seeds=2),
        "draw_beside_exact": _beside_exact,
        "draw_comparison": _comparison,
        "draw_curves": _curves,
        "run_exercise": lambda _: None,
        "save_figure": lambda figure, _: figures.extend(figure),
    }
    source = (folder / exercise.file_name).read_bytes()
    words = ["--plot", "page.png"] if b"--plot" in source else []
    failure = ""
    with (
        importing_from(folder),
        patch.dict(vars(rl), drawing),
        patch.object(sys, "argv", [exercise.file_name, *words]),
        redirect_stdout(output := StringIO()),
        redirect_stderr(output),
    ):
        _print_without_colours()
        try:
            with guards.limited_output(MAX_OUTPUT), ticking(SECONDS, str(folder)):
                parts.run(exercise)
        except BaseException as error:
            failure = failure_text(describe(error, exercise, folder))
    shown = {"output": output.getvalue(), "failure": failure, "figures": figures}
    return shown | {"credits": parts.credits()}


def _is_part(course: Course, name: str) -> bool:
    return course.exercises[name].in_library and course.exercises[name].is_started(course.work)


def _print_without_colours() -> None:
    from icecream import ic

    ic.configureOutput(outputFunction=lambda text: print(text, file=sys.stderr))


def _beside_exact(mdp: rl.MDPProblem, rows: Mapping[str, tuple[Any, Any]]) -> Figure:
    table = rl.tabulate(mdp)
    actions = dict(zip(table.states, table.actions, strict=True))
    return [
        {
            "title": title,
            "problem": problem_as_json(actions, table),
            "tables": [table_as_json(actions, qualities) for qualities in both],
        }
        for title, both in rows.items()
    ]


def _comparison(comparison: rl.Comparison) -> Figure:
    runs = {each.setting.label: each for each in comparison.performances if not each.failure}
    errors = {n: (p.rounds, p.errors.mean(axis=0)) for n, p in runs.items() if p.errors.size}
    returns = {name: (p.return_rounds, p.returns.mean(axis=0)) for name, p in runs.items()}
    return _curves("rounds", "error", errors) + _curves("rounds", "return", returns)


def _curves(
    across: str, up: str, curves: Mapping[str, tuple[Sequence[float], Sequence[float]]]
) -> Figure:
    lines = [
        {"name": name, "points": [[float(x), finite(float(y))] for x, y in zip(*both, strict=True)]}
        for name, both in curves.items()
    ]
    return [{"across": across, "up": up, "lines": lines}]
