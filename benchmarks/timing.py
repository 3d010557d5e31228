"""Timing, and Markdown tables."""

from time import perf_counter


def race(*runners, repeats=3):
    """The best time and the result of each runner. They take turns, to share the noise."""
    best = [(float("inf"), None)] * len(runners)
    for _ in range(repeats):
        for index, runner in enumerate(runners):
            began = perf_counter()
            result = runner()
            best[index] = min(best[index][0], perf_counter() - began), result
    return best


def table(title, *headers):
    print(f"\n### {title}\n")
    row(*headers)
    row(*["---"] * len(headers))


def row(*cells):
    texts = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)
