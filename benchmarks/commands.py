"""The commands, as whole processes."""

import csv
import os
import shutil
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import ai.reinforcement as rl
from ai.reinforcement.course.exercise import PACKAGED
from ai.reinforcement.course.manifest import read_course
from ai.reinforcement.figures.catalogue import NAMES as FIGURES

from .problems import cost_drawing
from .timing import race, row, table

EXERCISES, CORRECTIONS = read_course(PACKAGED).exercises, PACKAGED / "corrections"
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
    table("Checking and grading", "command", "seconds")
    seconds([*AI_RL, "init", "."], folder, repeats=1)
    wrong = SARSA.replace("reward + discount * next_quality", "reward + next_quality")
    unknown = SARSA.replace("reward + discount", "3 * reward + discount")
    for label, source in ("right", SARSA), ("a known mistake", wrong), ("an unknown one", unknown):
        (folder / "exercises" / "sarsa.py").write_text(source, encoding="utf-8")
        row(f"`check sarsa`, {label}", seconds([*AI_RL, "check", "sarsa"], folder, source != SARSA))
    row("`watch`, from a save to the answer", watch_delay(folder))
    for student in range(100):
        shutil.copytree(CORRECTIONS, folder / "class" / f"student {student}")
    taken = seconds([*AI_RL, "grade", "class", "--out", "out"], folder, repeats=1)
    grades = csv.DictReader((folder / "out" / "grades.csv").read_text("utf-8-sig").splitlines())
    assert [grade["total"] for grade in grades] == [str(len(EXERCISES))] * 100
    row(f"`grade`, 100 submissions of {len(EXERCISES)} exercises", f"{taken:.0f}")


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
        checker(Path(folder))
        cold_and_warm(Path(folder))
    curves()
