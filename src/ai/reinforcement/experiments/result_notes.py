"""Say why a row of a comparison looks broken when it is not, or that it may be."""

from collections.abc import Iterator
from dataclasses import replace
from math import hypot, sqrt

from ai.reinforcement.experiments.comparison import Comparison, Performance

FAR = 0.04  # a gap, as a share of the size of the exact answer


def notes_on(comparison: Comparison) -> list[str]:
    """Return one line for each reason, which names the learners concerned."""
    finished = [each for each in comparison.performances if each.failure is None]
    labels: dict[str, list[str]] = {}
    for performance in finished:
        if performance.setting.function is not None:
            reasons = _of_own_function(performance, finished)
        elif comparison.optimal_value is not None:
            reasons = _of_library(performance, comparison.optimal_value, comparison.discount)
        else:
            continue
        for reason in reasons:
            labels.setdefault(reason, []).append(performance.setting.label)
    return [f"{', '.join(names)}: {reason}." for reason, names in labels.items()]


def _of_library(performance: Performance, best: float, discount: float) -> Iterator[str]:
    setting, exact = performance.setting, performance.exact_qualities
    size = hypot(*exact.values()) / sqrt(len(exact))
    is_far = setting.target != "model" and performance.errors[:, -1].mean() > FAR * size
    if is_far and setting.step_size is None and not setting.needs_whole_episodes:
        circles = ", and a loop still looks best" if None in performance.greedy_values else ""
        yield (
            "no bug. At step 1/N the first, poor targets fade very slowly, so the estimates lag"
            f"{circles}. Try --learning-rate 0.2"
        )
    elif is_far and setting.updates_policy:
        yield "the error counts pairs that are seldom played, and the noise of a fixed step"
    elif is_far:
        yield "random play gives widely varying returns, so the estimates need more --rounds"
    finite = zip(performance.greedy_values, performance.arrives, strict=True)
    if discount == 1 and best > 0 and any(v is not None and not sure for v, sure in finite):
        yield "at discount 1, a free loop looks as good as terminating. Try --discount 0.99"
    if (
        setting.updates_policy
        and None in performance.greedy_values
        and not (is_far and setting.step_size is None)
    ):
        yield (
            "the estimates are still noisy, and in some seeds the greedy policy repeats a loop. "
            "While it learns, exploration leaves that loop: see its return"
        )
    values = [value for value in performance.greedy_values if value is not None]
    if values and min(values) < best - FAR * abs(best):
        if setting.target == "random policy":
            yield "the target is random play, so the greedy policy need not be the best"
        elif setting.target == "epsilon-greedy":
            yield "the target allows for exploring, so the greedy policy may prefer a safer way"


def _of_own_function(own: Performance, everyone: list[Performance]) -> Iterator[str]:
    if own.nb_truncations:
        yield (
            f"{own.nb_truncations:,} episodes were truncated. If your code takes their last state "
            "for a terminal one, its Q-values differ from the library's. The exercises do not "
            "test this"
        )
        if own.setting.description.agent.uses_next_action:
            return  # it never learns the next action, so even a right one is worse
    for twin in everyone:
        # With fewer seeds, chance alone could part the two.
        if twin.setting == replace(own.setting, function=None) and len(own.errors) >= 4:
            if own.errors[:, -1].min() > 1.5 * twin.errors[:, -1].max() + 1e-9:
                yield "far worse than the library's on the same terms. See what ai-rl check says"
            break
