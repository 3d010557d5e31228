"""Any environment and policy, played through their own methods."""

from collections.abc import Iterator
from itertools import repeat
from math import isfinite
from typing import Any

import numpy as np

from ai.reinforcement._support.choosing import UNMAPPED, not_offered
from ai.reinforcement._support.ordering import in_fixed_order
from ai.reinforcement.engine.snapshot import GrowingNumbering
from ai.reinforcement.engine.storage import ListStorage
from ai.reinforcement.engine.table_world import policy_stream
from ai.reinforcement.engine.tally import Tally
from ai.reinforcement.engine.world import NO_ACTION
from ai.reinforcement.environment_types import Environment, Frame


class ObjectWorld:
    """Pulls frames from `yield_frame_in_episode`, and numbers the states as they appear."""

    def __init__(self, environment: Environment[Any], policy: Any, *, is_counting: bool) -> None:
        self._environment, self._policy = environment, policy
        self._seen: dict[tuple[int, int, int], list[float]] | None = {} if is_counting else None
        """The count, the first reward, the sums of the gaps from it and of their squares, and the
        lowest and highest gaps."""
        self.storage = ListStorage()
        self.world = self
        self.policy = ObjectPolicy(policy, self)
        self.numbering = GrowingNumbering()
        self.states, self.actions = self.numbering.states, self.numbering.actions
        self.is_end: list[bool] = []
        self._number_of: dict[Any, int] = {}
        self._action_numbers: list[dict[Any, int]] = []
        self._frames: Iterator[Frame] = iter(())

    def number(self, state: Any) -> int:
        if state not in self._number_of:
            environment = self._environment
            is_end = bool(environment.is_end_state(state))
            actions = () if is_end else in_fixed_order(environment.actions_from_state(state))
            self._number_of[state] = len(self.states)
            self._action_numbers.append({action: index for index, action in enumerate(actions)})
            self.states.append(state)
            self.actions.append(actions)
            self.numbering.pairs.extend((state, action) for action in actions or [None])
            self.is_end.append(is_end)
            self.storage.add_state(len(actions))
        return self._number_of[state]

    def action_number(self, state: int, action: Any) -> int:
        number = self._action_numbers[state].get(action)
        if number is None:
            raise not_offered(self.states[state], action, self.actions[state])
        return number

    def begin(self, start: int) -> tuple[int, int]:
        self._finish_generator()
        wanted = self.states[start]
        self._frames = iter(self._environment.yield_frame_in_episode(wanted, self._policy))
        frame = next(self._frames, None)
        if frame is None:
            raise ValueError(f"the episode from {wanted!r}, not an end state, has no frame")
        self._frame = frame
        state = self.number(frame[0])
        return state, self.action_number(state, frame[1])

    def move(self, state: int, action: int) -> tuple[int, float]:
        _, _, reward, next_state = self._frame
        if not isfinite(reward):
            raise ValueError(f"the environment paid a reward that is not finite: {self._frame}")
        if (number := self._number_of.get(next_state)) is None:
            number = self.number(next_state)
        if self._seen is not None:
            sums = self._seen.setdefault((state, action, number), [0, float(reward), 0, 0, 0, 0])
            sums[0] += 1
            if gap := float(reward) - sums[1]:
                sums[2:] = sums[2] + gap, sums[3] + gap * gap, min(sums[4], gap), max(sums[5], gap)
        return number, float(reward)

    def tally(self) -> Tally:
        seen = sorted((self._seen or {}).items())
        states, actions, next_states = np.array([key for key, _ in seen], int).reshape(-1, 3).T
        columns = np.array([sums for _, sums in seen]).reshape(-1, 6).T
        counts, firsts, gaps, squares, lowest, highest = columns
        variances = np.maximum(squares / counts - (gaps / counts) ** 2, 0)
        rewards = firsts + gaps / counts, variances, firsts + lowest, firsts + highest
        return Tally(states, actions, next_states, counts, *rewards)

    def choose(self, state: int) -> int:
        frame = next(self._frames, None)
        if frame is None:
            return NO_ACTION
        self._frame = frame
        return self.action_number(state, frame[1])

    def imagine(self, state: int) -> int:
        actions = self._environment.actions_from_state(self.states[state])
        action = self._policy.action_from_state(self.states[state], actions)
        return self.action_number(state, action)

    def hand_back(self) -> None:
        self._finish_generator()

    def _finish_generator(self) -> None:
        """Let an episode that reached its end run the code that follows its last frame."""
        if hasattr(self, "_frame") and self._environment.is_end_state(self._frame[3]):
            next(self._frames, None)


class ObjectPolicy:
    """Reads and writes the policy's own attributes, so that it sees each change at once."""

    def __init__(self, policy: Any, world: ObjectWorld) -> None:
        self._policy, self._world = policy, world
        self.mapped: Any = self
        self.draws = policy_stream(policy).draws
        self.tie_draws = self.draws if hasattr(policy, "random_stream") else repeat(0.0)

    def __getitem__(self, state: int) -> int:
        mapping, key = self._policy.policy_mapping, self._world.states[state]
        if key not in mapping or self._world.is_end[state]:
            return UNMAPPED
        return self._world.action_number(state, mapping[key])

    def __setitem__(self, state: int, action: int) -> None:
        self._policy.policy_mapping[self._world.states[state]] = self._world.actions[state][action]

    def get_epsilon(self) -> float:
        return float(getattr(self._policy, "epsilon", 0.0))

    def set_epsilon(self, epsilon: float) -> None:
        self._policy.epsilon = epsilon
