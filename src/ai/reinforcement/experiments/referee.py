"""Hold a user's own learner to the starts and the cuts of a comparison, from outside.

The learner's function knows of neither. So its environment serves the episodes that are due,
whichever state it is asked to start from, and the function gets as many rounds as that takes.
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


class Whistle(BaseException):
    """Stops the learner's function, through any `except Exception` of its own."""

    def __init__(self, fault: Exception | None = None) -> None:
        self.fault = fault


class Offstage(Enum):
    """States and an action that belong to no problem. What is learned of them is thrown away.

    A learner is told to start at the door, whose one action leads to the start that is due. That
    way it meets each start as it meets any other state.
    """

    DOOR = auto()
    ENTER = auto()
    GONE = auto()


class Referee(Environment[Any]):
    """For a learner that takes its frames from `yield_frame_in_episode`."""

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
        self.entrance = start if starts is None else Offstage.DOOR
        self._starts = list(starts or [start])
        self._met = set(self._starts) if starts is None else None
        weights = start_weights(environment, starts)
        self._weights = (np.array(weights) / sum(weights)).tolist()
        self._due = self._schedule(rounds)
        self._next = next(self._due)
        self.tried: set[tuple[Any, Any]] = set()
        self.returns = [0.0] * rounds
        self.nb_steps = self.nb_cuts = self.nb_entries = self._nb_idle = self._length = 0
        self.is_done = self.steps_by_hand = self._is_playing = False
        self.is_patient = True
        # With several starts, a learner needs a round or two to know of enough states.
        self.likely_rounds = rounds + 2 * (len(self._starts) > 1)

    def __getattr__(self, name: str) -> Any:
        if name == "only_start":  # that is for the referee to know
            raise AttributeError(name)
        return getattr(self._environment, name)

    @property
    def share_done(self) -> float:
        round_, episode = self._next
        return (round_ + episode / len(self._starts)) / len(self.returns)

    def admit(self, policy: Policy) -> None:
        """Called with the policy that the learner is about to be given."""

    def actions_from_state(self, state: Any) -> Set[Any]:
        if isinstance(state, Offstage):
            return {Offstage.ENTER} if state is Offstage.DOOR else set()
        return self._environment.actions_from_state(state)

    def outcome_from_state_and_action(self, state: Any, action: Any) -> Outcome[Any]:
        self.steps_by_hand = True
        raise Whistle

    def yield_frame_in_episode(self, state: Any, policy: Policy) -> Iterator[Frame]:
        if not self.actions_from_state(state):
            return
        if self.is_done:
            self._nb_idle += 1
            if not self.is_patient and self._nb_idle > self.nb_steps:
                raise Whistle
            yield Frame(Offstage.DOOR, Offstage.ENTER, 0.0, Offstage.GONE)
            return
        self.nb_entries += state in {self.entrance}
        state = self._begin()
        if self.entrance is Offstage.DOOR:
            yield Frame(Offstage.DOOR, Offstage.ENTER, 0.0, state)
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
                raise Whistle(CutEpisodeError(TRUNCATED))
            self.nb_cuts += 1
            self._finish()
        elif self._length == ENDLESS and self._max_steps is None:
            text = f"an episode passed {ENDLESS:,} steps without ending, and was at {state!r}"
            raise Whistle(EndlessEpisodeError(text))
        return next_state, reward

    def _finish(self) -> None:
        following = next(self._due, None)
        self._is_playing, self.is_done = False, following is None
        self._next = following or self._next


class HandReferee(Referee):
    """For a learner that steps by hand, and so says itself where each step begins.

    Between episodes, every state but the door passes for an end state.
    """

    def __init__(self, *conditions: Any) -> None:
        super().__init__(*conditions)
        self.entrance, self.likely_rounds = Offstage.DOOR, len(self.returns) * len(self._starts)

    def admit(self, policy: Policy) -> None:
        """A learner that sets out from another state all the same is shown straight out."""
        choose = policy.action_from_state
        vars(policy)["action_from_state"] = lambda state, actions: (
            choose(state, actions) if self._is_playing else Offstage.ENTER
        )

    def is_end_state(self, state: Any) -> bool:
        if self._is_playing:
            return self._environment.is_end_state(state)
        return state is not Offstage.DOOR

    def outcome_from_state_and_action(self, state: Any, action: Any) -> Outcome[Any]:
        if state is Offstage.DOOR:
            self.nb_entries += not self.is_done
            if self.is_done and not self.is_patient:
                raise Whistle
            return Offstage.GONE if self.is_done else self._begin(), 0.0
        if not self._is_playing:
            return Offstage.GONE, NEVER_BEST
        next_state, reward = self._step(state, action)
        if not self._is_playing and self._setting.description.agent.uses_next_action:
            return Offstage.GONE, reward  # no next action will be played
        return next_state, reward


def refereed(
    play: Callable[[Referee, int], Any], make_referee: Callable[[type[Referee]], Referee]
) -> tuple[Any, Referee]:
    """The result of `play(referee, nb_rounds)`, once it has played all the episodes due."""
    kind: type[Referee] = Referee
    nb_rounds, is_patient = None, False
    for _ in range(MAX_TRIES):
        referee = make_referee(kind)
        referee.is_patient, nb_rounds = is_patient, nb_rounds or referee.likely_rounds
        try:
            result = play(referee, nb_rounds)
        except Whistle as whistle:
            if whistle.fault is not None:
                raise whistle.fault from None
            if referee.steps_by_hand:
                kind, nb_rounds = HandReferee, None
            else:  # far too many rounds, but now their number is known
                nb_rounds, is_patient = referee.nb_entries, True
            continue
        if referee.is_done:
            return result, referee
        nb_rounds = ceil(1.1 * nb_rounds / max(referee.share_done, 1e-3))
    raise LearnerFailedError("it plays too few episodes, however many rounds it is given")
