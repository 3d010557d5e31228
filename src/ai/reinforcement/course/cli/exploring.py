"""The commands that solve, compare and draw."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

import ai.reinforcement as rl
from ai.reinforcement._support.text import SYNONYMS
from ai.reinforcement.course.cli.student import current_course

Problem = Annotated[
    str,
    typer.Argument(
        help="game, tram, swamp, lake, cliff, windy, 4x3, a Gymnasium id, module:id, file.py:name, "
        "or a file with a drawing, a lake or transitions. Its own parameters follow as "
        "options: tram --end 20 --fail-probability 0.5"
    ),
]
Discount = Annotated[float, typer.Option(help="From 0 to 1.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Write PNG, SVG, PDF or GIF.")]
Json = Annotated[bool, typer.Option("--json", help="Print the numbers as JSON.")]


def solve(
    context: typer.Context,
    problem: Problem,
    discount: Discount = 1.0,
    plot: Plot = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the transitions: CSV or TSV.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Print the exact values, and all the best actions."""
    from ai.reinforcement.experiments.display.terminal import show_what_was_read

    _check_pictures(plot)
    mdp = load(problem, context.args)
    if isinstance(mdp, rl.LiveProblem):
        raise ValueError(f"{mdp.reason}, so it cannot be solved. Try: ai-rl compare {problem}")
    mdp = rl.tabulate(mdp)
    if not as_json:
        show_what_was_read(mdp)
    if csv:
        if csv.exists() and Path(problem).resolve() == csv.resolve():
            raise ValueError(f"--csv {csv} would overwrite the problem itself")
        rl.export_to_csv(mdp, csv)
    solution = rl.value_iteration(mdp, discount, allow_traps=True)
    if plot and _is_gif(plot):
        rl.animate_values(mdp, rl.qualities_by_sweep(mdp, discount), solution.qualities, plot)
    elif plot:
        rl.save_figure(rl.draw_solution(mdp, solution.qualities), plot)
    if as_json:
        print(json.dumps({"discount": discount, **rl.solution_as_json(solution)}))
    else:
        rl.show_solution(mdp, solution)


def compare(
    context: typer.Context,
    problem: Problem,
    learners: Annotated[
        list[str] | None,
        typer.Option("--learner", "-l", help="Repeat it. As in: n_step_sarsa:n=2,epsilon=0.2"),
    ] = None,
    learning_rates: Annotated[
        list[str] | None,
        typer.Option("--learning-rate", help="A step size, or 1/N. Repeat it to compare several."),
    ] = None,
    epsilons: Annotated[
        list[float] | None, typer.Option("--epsilon", help="Repeat it to compare several.")
    ] = None,
    discount: Discount = 1.0,
    rounds: Annotated[int | None, typer.Option(help="Default: from the problem's size.")] = None,
    seeds: Annotated[int, typer.Option(help="How many.")] = 8,
    from_start: Annotated[
        bool | None, typer.Option("--from-start/--from-all", help="Where the episodes begin.")
    ] = None,
    max_steps: Annotated[int | None, typer.Option(help="Cut the episodes.")] = None,
    until: Annotated[
        float | None,
        typer.Option(metavar="ERROR", help="Also tell the steps needed to get this close."),
    ] = None,
    rarest: Annotated[
        float,
        typer.Option(help="With --until and no table: the rarest outcome to allow for."),
    ] = 0.001,
    mine: Annotated[bool, typer.Option("--mine", help="Add your own solutions.")] = False,
    plot: Plot = None,
    maps: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw each estimate by its exact target.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Run learners over many seeds, and measure each against its exact target."""
    _check_pictures(plot, maps)
    loaded = load(problem, context.args)
    if isinstance(loaded, rl.LiveProblem) and (maps or (plot and _is_gif(plot))):
        raise ValueError(f"{loaded.reason}, so there is no exact answer to draw")
    own = None
    if mine:
        from ai.reinforcement.course.checking.limits import watchdog
        from ai.reinforcement.course.checking.own_learners import own_learners

        own = own_learners(current_course(), watchdog)
    comparison = rl.compare(
        loaded,
        _settings(learners or [], learning_rates or [], epsilons or []),
        discount=discount,
        rounds=rounds,
        seeds=seeds,
        from_start=from_start,
        max_steps=max_steps,
        mine=own,
        until=None if until is None else rl.Precision(until, rarest=rarest),
        curves=as_json or bool(plot and not _is_gif(plot)),
    )
    if as_json:
        print(json.dumps(rl.comparison_as_json(comparison)))
    else:
        rl.show_comparison(comparison)
    finished = [performance for performance in comparison.performances if not performance.failure]
    if not finished:
        raise typer.Exit(1)
    if plot and _is_gif(plot):
        rl.animate_comparison(comparison, plot)
    elif plot:
        rl.save_figure(rl.draw_comparison(comparison), plot)
    if maps and comparison.mdp:
        rows = {p.setting.label: (p.qualities, p.exact_qualities) for p in finished}
        rl.save_figure(rl.draw_beside_exact(comparison.mdp, rows), maps)


def figure(
    name: Annotated[
        str,
        typer.Argument(help="gambler, random_walk, windy, cliff, maximisation_bias or dyna_maze"),
    ],
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: NAME.png")] = None,
) -> None:
    """Redraw an experiment of Sutton and Barto."""
    _check_pictures(plot)
    drawn = rl.draw_figure(name)
    path = plot or Path(f"{name}.png")
    rl.save_figure(drawn, path)
    print(f"Wrote {path}")


def load(problem: str, words: list[str]) -> Any:
    """`words` are the options that the command does not know, which are the problem's."""
    from ai.reinforcement.experiments.settings import parse_options

    parameters = parse_options(words)
    try:
        return rl.load_problem(problem, **parameters)
    except ValueError as error:
        for option, synonyms in SYNONYMS.items():
            if option in ("discount", "learning_rate") and parameters.keys() & synonyms:
                raise ValueError(f"{error}. Did you mean --{option.replace('_', '-')}?") from None
        raise


def _settings(names: list[str], rates: list[str], epsilons: list[float]) -> list[Any]:
    """Return each learner with each step size and epsilon that it can take."""
    from ai.reinforcement.experiments.settings import parse_value

    if (rates or epsilons) and not names:
        names = ["qlearning_with_update"]
    settings = [rl.Setting.parse(name) for name in names]
    for key, values in ("learning_rate", list(map(parse_value, rates))), ("epsilon", epsilons):
        if values and not any(key in setting.accepted for setting in settings):
            raise ValueError(f"none of these learners has the setting {key}")
        varied = []
        for setting in settings:
            is_open = values and key in setting.accepted and key not in setting.parameters
            changes = [{key: value} for value in values] if is_open else [{}]
            varied += [
                replace(setting, parameters=setting.parameters | change) for change in changes
            ]
        settings = varied
    return settings


def _check_pictures(plot: Path | None, still: Path | None = None) -> None:
    """Refuse a bad path before the work is done, and not after."""
    if plot or still:
        from ai.reinforcement.experiments.display.style import FORMATS, check_picture_path

        for path, formats in (plot, (*FORMATS, ".gif")), (still, FORMATS):
            if path:
                check_picture_path(path, formats)


def _is_gif(path: Path) -> bool:
    return path.suffix.lower() == ".gif"
