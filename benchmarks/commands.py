"""The commands, as whole processes."""

import io
import os
import random
import shutil
import subprocess
import sys
import time
import zipfile
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import ai.reinforcement as rl
from ai.reinforcement import episodes
from ai.reinforcement.course.exercise import PACKAGED
from ai.reinforcement.course.manifest import read_course
from ai.reinforcement.course.mistakes import variants_of
from ai.reinforcement.experiments.figures.catalogue import NAMES as FIGURES

from .problems import cost_drawing
from .timing import race, row, table

RELEASED = (
    "environment,model_based_monte_carlo,model_free_monte_carlo,sarsa,qlearning,magic_tram,"
    "epsilon_greedy,qlearning_with_update,swamp_isle,value_iteration,frozen_lake,write_a_test,"
    "policy_iteration,sarsa_with_update,expected_sarsa,n_step_sarsa"
)
COURSE = read_course(PACKAGED)
EXERCISES = {each.name: each for each in COURSE.select([RELEASED])}
RELEASE = "b9d3f5f"
AI_RL = [sys.executable, "-m", "ai.reinforcement"]
SARSA = EXERCISES["sarsa"].correction
LONG_RUN = (
    "import ai.reinforcement as rl; rl.qlearning(rl.EnvironmentFromMDP(rl.MDPMagicTram(2, 13)), "
    "2, rl.RandomPolicy(), 1.0, {})"
)


def seconds(command, folder, code=0, repeats=3, **environment):
    def run():
        settings = {"cwd": folder, "env": os.environ | environment, "capture_output": True}
        result = subprocess.run(command, check=False, **settings)
        assert result.returncode == code, result

    return race(run, repeats=repeats)[0][0]


def watch_delay(folder):
    delays = []
    with subprocess.Popen(
        [*AI_RL, "watch"], cwd=folder, stdout=subprocess.PIPE, text=True
    ) as watch:
        for _ in range(5):
            next(line for line in watch.stdout if line.startswith("Watching"))
            time.sleep(2)
            began = time.perf_counter()
            (folder / "exercises" / "sarsa.py").write_text(SARSA, encoding="utf-8")
            next(line for line in watch.stdout if "passed" in line)
            delays.append(time.perf_counter() - began)
        watch.terminate()
    return median(delays)


def checker(folder):
    table("Checking", "command", "seconds")
    seconds([*AI_RL, "init", "."], folder, repeats=1)
    wrong = SARSA.replace("reward + discount * next_quality", "reward + next_quality")
    unknown = SARSA.replace("reward + discount", "3 * reward + discount")
    for label, source in ("right", SARSA), ("a known mistake", wrong), ("an unknown one", unknown):
        (folder / "exercises" / "sarsa.py").write_text(source, encoding="utf-8")
        row(f"`check sarsa`, {label}", seconds([*AI_RL, "check", "sarsa"], folder, source != SARSA))
    for name in "magic_tram", "sarsa":
        (folder / "exercises" / f"{name}.py").write_text(EXERCISES[name].correction, "utf-8")
    command = [*AI_RL, "run", "magic_tram", "--mine"]
    row("`run magic_tram --mine`, with SARSA passed", seconds(command, folder))
    row("`watch`, from a save to the answer", watch_delay(folder))


def class_of_100(folder):
    """Each file is right, in one of several styles, or one time in five has a known mistake."""
    draw = random.Random(0)
    for student, exercise in product(range(100), EXERCISES.values()):
        styles = sorted((PACKAGED / "tests/right_solutions" / exercise.name).glob("*.py"))
        source = draw.choice([exercise.correction, *(path.read_text("utf-8") for path in styles)])
        if variants_of(exercise) and draw.random() < 0.2:
            source = draw.choice(variants_of(exercise)).source
        (home := folder / f"student {student}").mkdir(parents=True, exist_ok=True)
        (home / exercise.file_name).write_text(f"{source}\nSTUDENT = {student}\n", encoding="utf-8")


def grading(folder):
    table(f"Grading 100 submissions of {len(EXERCISES)} exercises", "`grade`", "seconds")
    class_of_100(folder / "class")
    archive = subprocess.check_output(["git", "archive", "--format=zip", RELEASE], cwd=PACKAGED)
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder / "release")
    # The corrections use this loop, which the release lacks.
    shutil.copy(episodes.__file__, package := folder / "release/src/ai/reinforcement")
    with (package / "__init__.py").open("a", encoding="utf-8") as names:
        names.write("from ai.reinforcement.episodes import yield_episodes\n")
    for label, out, environment in [
        ("release 0.1.0, unconfined", "old", {"PYTHONPATH": str(folder / "release/src")}),
        ("confined", "new", {}),
        ("again, unchanged", "new", {}),
    ]:
        command = [*AI_RL, "grade", "class", "--out", out]
        command += [] if environment else ["--exercises", RELEASED]
        row(label, f"{seconds(command, folder, repeats=1, **environment):.1f}")


def cold_and_warm(folder):
    table("Whole processes, in seconds", "command", "empty cache", "warm cache")
    commands = {
        "`qlearning`, 50 thousand steps": [sys.executable, "-c", LONG_RUN.format(1_000)],
        "`qlearning`, 50 million steps": [sys.executable, "-c", LONG_RUN.format(1_000_000)],
        "the magic tram correction": [*AI_RL, "correction", "magic_tram", "--run"],
    }
    lines = ["solve swamp", "solve swamp --plot a.png", "solve swamp --plot a.gif"]
    (folder / "300x300.txt").write_text(cost_drawing(300, 0.2), encoding="utf-8")
    lines += ["solve tram --end 100000", "solve 300x300.txt --plot a.png"]
    lines += [f"compare {name}" for name in ("game", "tram", "swamp", "lake", "Blackjack-v1")]
    lines += ["compare swamp --plot a.png", *(f"figure {name}" for name in FIGURES)]
    commands |= {f"`{line}`": [*AI_RL, *line.split()] for line in lines}
    for label, command in commands.items():
        with TemporaryDirectory() as cache:
            row(
                label, *(seconds(command, folder, repeats=n, NUMBA_CACHE_DIR=cache) for n in (1, 2))
            )


def curves():
    table("Recording curves", "`compare`", "without (s)", "with (s)", "extra cost")
    cases = [("tram", None, 1), ("swamp", None, 1), ("tram", 100_000, 8), ("Taxi-v4", 200, 8)]
    for name, rounds, seeds in cases:
        run = partial(rl.compare, rl.load_problem(name), rounds=rounds, seeds=seeds)
        (bare, _), (full, _) = race(
            partial(run, curves=False), partial(run, curves=True), repeats=5
        )
        budget = f"{rounds:,} rounds" if rounds else "default rounds"
        row(f"{name}, {budget}, seeds: {seeds}", bare, full, f"{full / bare - 1:.0%}")


def main():
    with TemporaryDirectory() as folder:
        grading(Path(folder))
        checker(Path(folder))
        cold_and_warm(Path(folder))
    curves()
