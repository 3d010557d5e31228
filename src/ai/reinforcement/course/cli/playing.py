"""The command that plays a problem."""

import json
import random
import sys
from pathlib import Path
from typing import Annotated

import typer

import ai.reinforcement as rl
from ai.reinforcement._support.writing import write_file
from ai.reinforcement.course import screens
from ai.reinforcement.course.cli.exploring import Discount, Problem, load
from ai.reinforcement.course.cli.student import current_course


def play(
    context: typer.Context,
    problem: Problem,
    learner: Annotated[
        str | None,
        typer.Option("--learner", "-l", help="Your moves teach it. As in: sarsa_with_update"),
    ] = None,
    mine: Annotated[bool, typer.Option("--mine", help="That learner is your own.")] = False,
    drive: Annotated[bool, typer.Option("--drive", help="Let the learner play.")] = False,
    steps: Annotated[
        int | None,
        typer.Option(min=1, max=100_000, help="Let it drive this far, and print the result."),
    ] = None,
    discount: Discount = 1.0,
    seed: Annotated[int | None, typer.Option(help="Default: any at the keys, else 0.")] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the recording as JSON.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the recording only.")] = False,
) -> None:
    """Be the agent, teach a learner, or watch it learn. A pipe gives one action a line."""
    from ai.reinforcement.course.player import lines, planning
    from ai.reinforcement.course.player.game import Game, scripted

    if not learner and (mine or drive or steps):
        raise ValueError("say which learner, as in: --learner qlearning_with_update")
    if record and (record.suffix.lower() != ".json" or not record.parent.is_dir()):
        raise ValueError(f"--record {record}: name a .json file, in a folder that exists")
    has_screen = sys.stdin.isatty() and sys.stdout.isatty() and not (as_json or steps)
    if seed is None:
        seed = random.randrange(10_000) if has_screen and not drive else 0
    is_planner = learner in planning.PLANNERS
    setting = rl.Setting.parse(learner) if learner and not is_planner else learner
    planner = None
    if mine and setting:
        from ai.reinforcement.course.checking.limits import watchdog
        from ai.reinforcement.course.checking.own_learners import as_own

        setting, planner = as_own(current_course(), setting, seed, watchdog)
    game = Game(load(problem, context.args), setting, discount, seed, planner)

    story = lines.Lines(sys.stdin, None if as_json else sys.stdout)
    is_told = not (has_screen or drive or steps or is_planner)
    if has_screen:
        from ai.reinforcement.course.player.keyboard import Keyboard

        Keyboard(game, problem, drives=drive).run()
    elif is_told:
        story.tell(game.play(story.choose))
    else:
        game.play(scripted([], steps or 2_000))

    recording = game.recording
    if record:
        write_file(record, json.dumps(rl.recording_as_json(recording)).encode())
    if as_json:
        print(json.dumps(rl.recording_as_json(recording)))
    elif learner or not is_told:
        screens.say(
            lines.closing_words(recording, is_ascii="utf" not in sys.stdout.encoding.lower())
        )
    if story.fault:
        raise ValueError(story.fault)
    if recording.failure:
        screens.say("" if as_json else recording.failure)
        raise typer.Exit(1)
