"""Run a user's own learner, with the starts and the time limit that the caller wants.

The learner's function knows of neither. So its environment serves the episodes that are due,
whichever state it is asked to start from, and the function gets as many rounds as that takes.
`compare --mine` and `play --mine` both call a user's learner through `EpisodeScheduler.run`.
"""

from collections.abc import Callable, Iterator, Sequence, Set
from enum import Enum, auto
from math import ceil
from typing import Any

import numpy as np

from ai.reinforcement.environment_types import Environment, Frame, LiveEnvironment, Outcome
from ai.reinforcement.experiments.settings import Setting
from ai.reinforcement.learners.errors import (
    ENDLESS,
    TRUNCATED,
    CutEpisodeError,
    EndlessEpisodeError,
)
from ai.reinforcement.learners.job import start_weights
from ai.reinforcement.mdp_types import Policy

MAX_TRIES = 6
NEVER_BEST = -1e30


class LearnerFailedError(RuntimeError):
    """A user's own learner failed. The comparison goes on without it."""

    scheduler_type: type["EpisodeScheduler"]
    """The kind of scheduler that the learner had been found to need."""


class StopLearner(BaseException):
    """It stops the learner's function, through any `except Exception` of its own."""

    def __init__(self, fault: Exception | None = None) -> None:
        self.fault = fault


class Extra(Enum):
    """States and an action that belong to no problem. What is learned of them is thrown away.

    A learner is told to begin at START, whose one action leads to the start that is due. That
    way it meets each start as it meets any other state.
    """

    START = auto()
    ENTER = auto()
    END = auto()


class EpisodeScheduler(Environment[Any]):
    """It serves a learner that takes its frames from `yield_frame_in_episode`."""

    def __init__(
        self,
        environment: Environment[Any],
        start: Any,
        starts: Sequence[Any] | None,
        rounds: int,
        max_steps: int | None,
        setting: Setting,
    ) -> None:
        self._environment, self._setting = environment, setting
        self._max_steps = None if setting.needs_whole_episodes else max_steps
        self._live = environment if isinstance(environment, LiveEnvironment) else None
        starts = [self._live.only_start] if self._live else starts
        self.start = start if starts is None else Extra.START
        self._starts = list(starts or [start])
        self._met = set(self._starts) if starts is None else None
        weights = start_weights(environment, starts)
        self._weights = (np.array(weights) / sum(weights)).tolist()
        self._due = self._schedule(rounds)
        self._next = next(self._due)
        self.tried: set[tuple[Any, Any]] = set()
        self.returns = [0.0] * rounds
        self.nb_steps = self.nb_truncations = self.nb_entries = self._nb_idle = self._length = 0
        self.is_done = self.steps_by_hand = self._is_playing = False
        self.is_patient = True
        # With several starts, a learner needs a round or two to know of enough states.
        self.likely_rounds = rounds + 2 if len(self._starts) > 1 else rounds

    def __getattr__(self, name: str) -> Any:
        if name == "only_start":  # that is for the scheduler to know
            raise AttributeError(name)
        return getattr(self._environment, name)

    @property
    def share_done(self) -> float:
        round_, episode = self._next
        return (round_ + episode / len(self._starts)) / len(self.returns)

    def run(self, policy: Policy, discount: float, nb_rounds: int) -> Any:
        """Call the learner. Return what it learned of the problem, without the `Extra` states."""
        self._prepare(policy)
        estimate = self._setting.call(discount, self, self.start, policy, nb_rounds)
        if self._setting.target != "model":
            # The 0 that a defaultdict holds for an untried pair could look like the best Q-value.
            return {pair: quality for pair, quality in estimate.items() if pair in self.tried}
        model = {state: row for state, row in estimate.items() if not isinstance(state, Extra)}
        for row in model.values():
            row.pop(Extra.ENTER, None)
        return model

    def _prepare(self, policy: Policy) -> None:
        """A subclass may change the policy that the learner is about to be given."""

    def actions_from_state(self, state: Any) -> Set[Any]:
        if isinstance(state, Extra):
            return {Extra.ENTER} if state is Extra.START else set()
        return self._environment.actions_from_state(state)

    def outcome_from_state_and_action(self, state: Any, action: Any) -> Outcome[Any]:
        self.steps_by_hand = True
        raise StopLearner

    def yield_frame_in_episode(self, state: Any, policy: Policy) -> Iterator[Frame]:
        if not self.actions_from_state(state):
            return
        if self.is_done:
            self._nb_idle += 1
            if not self.is_patient and self._nb_idle > self.nb_steps:
                raise StopLearner
            yield Frame(Extra.START, Extra.ENTER, 0.0, Extra.END)
            return
        if state in {self.start}:
            self.nb_entries += 1
        state = self._begin()
        if self.start is Extra.START:
            yield Frame(Extra.START, Extra.ENTER, 0.0, state)
        while self._is_playing:
            action = policy.action_from_state(state, self._environment.actions_from_state(state))
            next_state, reward = self._step(state, action)
            yield Frame(state, action, reward, next_state)
            state = next_state

    def _schedule(self, rounds: int) -> Iterator[tuple[int, int]]:
        for round_ in range(rounds):
            for episode in range(len(self._starts)):
                yield round_, episode

    def _begin(self) -> Any:
        self._current, self._length, self._is_playing = self._next, 0, True
        return self._live.reset() if self._live else self._starts[self._current[1]]

    def _step(self, state: Any, action: Any) -> Outcome[Any]:
        next_state, reward = self._environment.outcome_from_state_and_action(state, action)
        self.tried.add((state, action))
        self.nb_steps, self._length = self.nb_steps + 1, self._length + 1
        round_, episode = self._current
        if episode < len(self._weights):
            self.returns[round_] += self._weights[episode] * reward
        if self._environment.is_end_state(next_state):
            self._finish()
            return next_state, reward
        if self._met is not None and next_state not in self._met:
            self._met.add(next_state)
            self._starts.append(next_state)
        if self._length == self._max_steps or (self._live and self._live.is_cut):
            if self._setting.needs_whole_episodes:
                raise StopLearner(CutEpisodeError(TRUNCATED))
            self.nb_truncations += 1
            self._finish()
        elif self._length == ENDLESS and self._max_steps is None:
            text = f"an episode passed {ENDLESS:,} steps without ending, and was at {state!r}"
            raise StopLearner(EndlessEpisodeError(text))
        return next_state, reward

    def _finish(self) -> None:
        following = next(self._due, None)
        self._is_playing, self.is_done = False, following is None
        self._next = following or self._next


class StepScheduler(EpisodeScheduler):
    """It serves a learner that calls `outcome_from_state_and_action` for each step.

    Between episodes, every state except START looks like a terminal state.
    """

    def __init__(self, *conditions: Any) -> None:
        super().__init__(*conditions)
        self.start, self.likely_rounds = Extra.START, len(self.returns) * len(self._starts)

    def _prepare(self, policy: Policy) -> None:
        """If the learner starts from another state than START, its episode ends at once."""
        choose = policy.action_from_state
        vars(policy)["action_from_state"] = lambda state, actions: (
            choose(state, actions) if self._is_playing else Extra.ENTER
        )

    def is_end_state(self, state: Any) -> bool:
        if self._is_playing:
            return self._environment.is_end_state(state)
        return state is not Extra.START

    def outcome_from_state_and_action(self, state: Any, action: Any) -> Outcome[Any]:
        if state is Extra.START:
            if not self.is_done:
                self.nb_entries += 1
                return self._begin(), 0.0
            if not self.is_patient:
                raise StopLearner
            return Extra.END, 0.0
        if not self._is_playing:
            return Extra.END, NEVER_BEST
        next_state, reward = self._step(state, action)
        if not self._is_playing and self._setting.description.agent.uses_next_action:
            return Extra.END, reward  # no next action will be played
        return next_state, reward


def run_own_learner(
    make_scheduler: Callable[[type[EpisodeScheduler]], EpisodeScheduler],
    make_policy: Callable[[EpisodeScheduler], Policy],
    discount: float,
) -> tuple[Any, EpisodeScheduler]:
    """Find the kind of scheduler and the number of rounds with which it plays all its episodes."""
    kind: type[EpisodeScheduler] = EpisodeScheduler
    nb_rounds, is_patient = None, False
    for _ in range(MAX_TRIES):
        scheduler = make_scheduler(kind)
        scheduler.is_patient, nb_rounds = is_patient, nb_rounds or scheduler.likely_rounds
        try:
            result = scheduler.run(make_policy(scheduler), discount, nb_rounds)
        except LearnerFailedError as error:
            error.scheduler_type = kind
            raise
        except StopLearner as stop:
            if stop.fault is not None:
                raise stop.fault from None
            if scheduler.steps_by_hand:
                kind, nb_rounds = StepScheduler, None
            else:  # far too many rounds, but now their number is known
                nb_rounds, is_patient = scheduler.nb_entries, True
            continue
        if scheduler.is_done:
            return result, scheduler
        nb_rounds = ceil(1.1 * nb_rounds / max(scheduler.share_done, 1e-3))
    failure = LearnerFailedError("it plays too few episodes, however many rounds it is given")
    failure.scheduler_type = kind
    raise failure
