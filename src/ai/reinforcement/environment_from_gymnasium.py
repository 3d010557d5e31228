"""An environment that plays a live Gymnasium one."""

import inspect
from collections.abc import Iterator, Mapping
from itertools import compress
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from ai.reinforcement._support.choosing import not_offered
from ai.reinforcement._support.random_stream import RandomStream
from ai.reinforcement.environment_types import Environment, Frame, Outcome
from ai.reinforcement.mdp_types import END, Policy

OLD_GYM = (
    "Was it written for the old Gym? In Gymnasium, reset(self, *, seed=None, options=None) returns "
    "(observation, info), and step returns (observation, reward, terminated, truncated, info)"
)


class EnvironmentFromGymnasium(Environment[Any]):
    """It plays a discrete environment that has no table and cannot start from a chosen state.

    Every episode begins wherever `env.reset` puts it, so a round is one episode and a learner's
    `state_` is not used. A move that terminates leads to the terminal state `END`. A move that
    truncates keeps its real next state: the episode stops there, cut and not ended. If `info`
    has an `action_mask`, the state offers only the actions that it allows.
    """

    def __init__(self, env: gymnasium.Env[Any, Any], *, seed: int | None = None) -> None:
        if not isinstance(env.action_space, spaces.Discrete):
            raise ValueError(f"actions must form a Discrete space, not {env.action_space}")
        _require_discrete(env.observation_space, "observation")
        self.env = env
        first = int(env.action_space.start)
        self._every_action = frozenset(range(first, first + int(env.action_space.n)))
        self._state: Any = None
        self._actions: dict[Any, frozenset[int]] = {END: frozenset()}  # where a mask is known
        try:
            inspect.signature(env.unwrapped.reset).bind(seed=0)
        except TypeError:
            raise ValueError(f"reset takes no seed. {OLD_GYM}") from None
        # An environment may pass its seed on to a generator that takes 32 bits only.
        first_seed = RandomStream.from_seed(seed, "environment").position % 2**31
        self._observe(*_answer("reset", env.reset(seed=first_seed), 2))
        self.start = self.only_start = self._state
        self.starts, self.is_cut = (self.start,), False

    def actions_from_state(self, state: Any) -> frozenset[int]:
        return self._actions.get(state, self._every_action)

    def outcome_from_state_and_action(self, state: Any, action: Any) -> Outcome[Any]:
        if action not in self.actions_from_state(state):
            raise not_offered(state, action, self.actions_from_state(state))
        if state != self._state:
            raise ValueError(
                f"a live environment cannot jump to state {state!r}: "
                "play whole episodes with yield_frame_in_episode"
            )
        answer = _answer("step", self.env.step(action), 5)
        observation, reward, terminated, self.is_cut, info = answer
        if terminated:
            self._state = END
        else:
            self._observe(observation, info)
        return self._state, float(reward)

    def reset(self) -> Any:
        """Begin an episode, and return its first state."""
        self._observe(*self.env.reset())
        self.is_cut = False
        return self._state

    def yield_frame_in_episode(self, state: Any, policy: Policy) -> Iterator[Frame]:
        if state == END:
            return
        for frame in super().yield_frame_in_episode(self.reset(), policy):
            yield frame
            if self.is_cut:
                return

    def _observe(self, observation: Any, info: Any) -> None:
        self._state = _as_state(observation)
        if not isinstance(info, Mapping) or info.get("action_mask") is None:
            return
        mask, every_action = np.ravel(info["action_mask"]).tolist(), sorted(self._every_action)
        if len(mask) != len(every_action) or not set(mask) <= {0, 1}:
            raise ValueError(
                f"info['action_mask'] must hold a 0 or a 1 for each of the {len(every_action)} "
                f"actions, and not {mask}"
            )
        allowed = frozenset(compress(every_action, mask))
        if self._actions.setdefault(self._state, allowed) != allowed:
            raise ValueError(
                f"state {self._state!r} allowed the actions {sorted(self._actions[self._state])}, "
                f"and now info['action_mask'] allows {sorted(allowed)}. Put what decides the mask "
                "into the observation, so that a state always has the same actions"
            )


def _answer(method: str, answer: Any, length: int) -> Any:
    if not isinstance(answer, tuple | list) or len(answer) != length:
        raise ValueError(f"{method} returned {answer!r}, and not {length} values. {OLD_GYM}")
    return answer


def _require_discrete(space: gymnasium.Space[Any], name: str) -> None:
    if isinstance(space, spaces.Tuple):
        for index, part in enumerate(space.spaces):
            _require_discrete(part, f"{name}[{index}]")
    elif isinstance(space, spaces.Dict):
        for key, part in space.spaces.items():
            _require_discrete(part, f"{name}[{key!r}]")
    elif isinstance(space, spaces.Box):
        if np.issubdtype(space.dtype, np.floating):
            raise ValueError(
                f"a table needs discrete states, but the {name} is continuous: {space}. "
                "Wrap the environment so that its values fall into bins"
            )
    elif not isinstance(space, spaces.Discrete | spaces.MultiDiscrete | spaces.MultiBinary):
        raise ValueError(
            f"a table needs discrete states, but the {name} is a {type(space).__name__}. Wrap the "
            "environment to leave that part out, as gymnasium.wrappers.FilterObservation does"
        )


def _as_state(observation: Any) -> Any:
    if isinstance(observation, np.ndarray | np.generic):
        observation = observation.tolist()
    if isinstance(observation, dict):
        observation = [observation[key] for key in sorted(observation)]
    if isinstance(observation, tuple | list):
        return tuple(map(_as_state, observation))
    return observation
