"""What ten times the states cost the default `value_iteration`, in time and in memory."""

import multiprocessing
import pickle
import threading
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import psutil

import ai.reinforcement as rl

from . import problems
from .timing import race, row, table

KINDS = {
    "chain": problems.chain,
    "2-D grid": partial(problems.slippery_box, nb_axes=2),
    "3-D grid": partial(problems.slippery_box, nb_axes=3),
    "random graph": problems.random_graph,
}
SIZES = 10_648, 103_823  # 22 and 47 cubed
DISCOUNTS = 0.99, 0.999, 1.0


def measure(path, discount):
    """Seconds and megabytes, the table included, in a process whose libraries are loaded."""
    rl.value_iteration(rl.MDPFromMapping(problems.chain(700)), discount)
    memory, is_over = psutil.Process().memory_info, threading.Event()
    before = peak = memory().rss
    with path.open("rb") as file:
        mdp = pickle.load(file)

    def watch():
        nonlocal peak
        while not is_over.wait(0.001):
            peak = max(peak, memory().rss)

    threading.Thread(target=watch).start()
    rl.value_iteration(mdp, discount)
    is_over.set()
    return race(lambda: rl.value_iteration(mdp, discount).values)[0][0], (peak - before) / 2**20


def a_million_cells():
    began = perf_counter()
    grid = rl.MDPGrid(problems.cost_drawing(1_000, 0.2))
    built = perf_counter() - began
    solved = [race(partial(rl.value_iteration, grid, d), repeats=1)[0][0] for d in DISCOUNTS]
    table(
        "A drawn grid of a million cells, in seconds",
        "read",
        *(f"solve at {d:g}" for d in DISCOUNTS),
    )
    row(built, *solved)


def main():
    headers = (
        "discount",
        "10,000: seconds",
        "100,000: seconds",
        "times",
        "10,000: MB",
        "100,000: MB",
    )
    table("Growth, from about 10,000 states to about 100,000", "problem", *headers, "times")
    context = multiprocessing.get_context("spawn")
    with (
        TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool,
    ):
        paths = [Path(folder, str(size)) for size in SIZES]
        for label, make in KINDS.items():
            for path, size in zip(paths, SIZES, strict=True):
                path.write_bytes(pickle.dumps(rl.MDPFromMapping(make(size))))
            for discount in DISCOUNTS:
                (time, memory), (more_time, more_memory) = pool.map(measure, paths, [discount] * 2)
                times = time, more_time, more_time / time
                row(label, discount, *times, memory, more_memory, more_memory / memory)
    a_million_cells()
