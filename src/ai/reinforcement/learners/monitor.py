"""What happens between the rounds of a long run: the history, `until` and the progress bar."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Protocol, Self

import numpy as np

from ai.reinforcement._support.progress import ProgressBar
from ai.reinforcement.environment_types import Frame
from ai.reinforcement.learners.agent import Agent, epsilon_of, tried_qualities
from ai.reinforcement.learners.history import Progress, Snapshot, Tally
from ai.reinforcement.learners.job import Job


class Observed(Protocol):
    def snapshot(self) -> Snapshot: ...

    def tally(self) -> Tally: ...


class Checkpoints:
    """The rounds after which a run pauses, because `history` or `until` wants to look at it."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._wanted = deque(job.history.wanted if job.history else [])
        self._next_look = min(job.until.begin(job), job.nb_rounds) if job.until else job.nb_rounds
        self._snapshots: dict[int, Snapshot] = {}

    @property
    def next_round(self) -> int:
        return min(self._wanted[0], self._next_look) if self._wanted else self._next_look

    def goes_on(self, run: Observed, nb_steps: int, epsilon: float) -> bool:
        """Call this after `next_round` rounds."""
        job, nb_rounds = self._job, self.next_round
        if self._wanted and self._wanted[0] == nb_rounds:
            self._snapshots[self._wanted.popleft()] = run.snapshot()
        if nb_rounds < self._next_look:
            return True
        if job.until is None:
            return False
        progress = Progress(nb_rounds, nb_steps, run.tally(), run.snapshot().qualities(), epsilon)
        if (later := job.until.look(progress)) is None or nb_rounds == job.nb_rounds:
            return False
        self._next_look = min(max(later, nb_rounds + 1), job.nb_rounds)
        return True

    def fill_history(
        self,
        returns: Sequence[float],
        lengths: Sequence[float],
        nb_steps: int,
        export: Callable[..., Any],
    ) -> None:
        if (history := self._job.history) is not None:
            total = sum(self._job.start_weights()) or 1
            history.returns, history.lengths = np.array(returns) / total, np.array(lengths) / total
            history.nb_steps, history.snapshots, history.export = nb_steps, self._snapshots, export


class Monitor:
    """It watches the plain loop of `training.py`. `_fast` has its own way to record the same."""

    def __init__(
        self,
        job: Job,
        agent: Agent,
        known: Mapping[Any, tuple[Any, ...]],
        export: Callable[..., Any],
    ) -> None:
        self._job, self._agent, self._known, self._export = job, agent, known, export
        self._checkpoints, self._weights = Checkpoints(job), job.start_weights()
        self._bar = ProgressBar(job.agent_type.__name__, job.progress)
        self._returns: list[float] = []
        self._lengths: list[float] = []
        self._nb_episodes = 0  # in this round
        self._seen: dict[tuple[Any, Any, Any], list[float]] = {}
        """The count, the first reward, the sums of the gaps from it and of their squares, and the
        lowest and highest gaps."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._bar.__exit__()

    def goes_on(self, nb_rounds: int, nb_steps: int) -> bool:
        """Call this before each round, and after the last."""
        self._bar.update(nb_rounds / max(self._job.nb_rounds, 1))
        is_due = nb_rounds == self._checkpoints.next_round
        if is_due and not self._checkpoints.goes_on(self, nb_steps, epsilon_of(self._job.policy)):
            self._checkpoints.fill_history(self._returns, self._lengths, nb_steps, self._export)
            return False
        self._nb_episodes = 0
        if self._job.history is not None:
            self._returns.append(0.0)
            self._lengths.append(0.0)
        return True

    def watch(self, frames: Iterator[Frame]) -> Iterator[Frame]:
        episode, self._nb_episodes = self._nb_episodes, self._nb_episodes + 1
        if self._job.history is not None and episode < len(self._weights):
            frames = self._added_up(frames, self._weights[episode])
        return frames if self._job.until is None else self._counted(frames)

    def snapshot(self) -> Snapshot:
        qualities, transitions = tried_qualities(self._agent, self._job.state_numbers)
        numbers, is_tried = np.array(list(qualities.values())), np.ones(len(qualities), dtype=bool)
        return Snapshot(list(qualities), numbers, is_tried, partial(dict, transitions))

    def tally(self) -> Tally:
        numbers = {state: number for number, state in enumerate(self._known)}
        rows = sorted(
            (numbers[state], self._known[state].index(action), numbers[next_state], *sums)
            for (state, action, next_state), sums in self._seen.items()
        )
        columns = np.array(rows).reshape(-1, 9).T
        states, actions, next_states = columns[:3].astype(int)
        counts, firsts, gaps, squares, lowest, highest = columns[3:]
        variances = np.maximum(squares / counts - (gaps / counts) ** 2, 0)
        rewards = firsts + gaps / counts, variances, firsts + lowest, firsts + highest
        names = list(self._known), list(self._known.values())
        return Tally(*names, states, actions, next_states, counts, *rewards)

    def _added_up(self, frames: Iterator[Frame], weight: float) -> Iterator[Frame]:
        returns, lengths, earned = self._returns[-1], self._lengths[-1], 0.0
        for length, frame in enumerate(frames, start=1):
            earned += float(frame[2])
            self._returns[-1], self._lengths[-1] = (
                returns + weight * earned,
                lengths + weight * length,
            )
            yield frame

    def _counted(self, frames: Iterator[Frame]) -> Iterator[Frame]:
        for frame in frames:
            state, action, reward, next_state = frame
            sums = self._seen.setdefault(
                (state, action, next_state), [0, float(reward), 0, 0, 0, 0]
            )
            sums[0] += 1
            if gap := float(reward) - sums[1]:
                sums[2:] = sums[2] + gap, sums[3] + gap * gap, min(sums[4], gap), max(sums[5], gap)
            yield frame
