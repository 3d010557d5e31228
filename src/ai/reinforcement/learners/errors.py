"""Why a learner may stop without a result."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Self

ENDLESS = 1_000_000  # steps
NB_WATCHED = 1_000  # the last steps of an endless episode, whose states the error names
DIVERGED = (
    "a Q-value is no longer a finite number: the rewards are too large for a float, or the "
    "updates diverge"
)


class EndlessEpisodeError(RuntimeError):
    """An episode passed a million steps."""

    @classmethod
    def among(cls, states: Iterable[Any]) -> Self:
        visits = Counter(states)
        names = ", ".join(repr(state) for state, _ in visits.most_common(10))
        others = " and others" if len(visits) > 10 else ""
        return cls(
            f"an episode passed {ENDLESS:,} steps without terminating. It moves among {names}"
            f"{others}. Play a policy that reaches a terminal state, or give a temporal-difference "
            "learner max_steps"
        )


class CutEpisodeError(ValueError):
    """A Monte Carlo learner met an episode that stopped before a terminal state."""


TRUNCATED = (
    "an episode was truncated, and Monte Carlo needs whole episodes. Remove max_steps or the "
    "environment's time limit, as in gymnasium.make(name, max_episode_steps=-1), or use a learner "
    "that bootstraps"
)
