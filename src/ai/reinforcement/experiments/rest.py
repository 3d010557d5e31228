"""What the rest of a cut episode is thought to be worth.

A user's own learner knows of no cuts, and its table cannot be read. So the same frames fill a
table here, by the one-step rule that has the same target as that learner.
"""

from collections import Counter, defaultdict
from typing import Any

from ai.reinforcement.engine.job import schedule_of
from ai.reinforcement.environment_types import Environment, Frame
from ai.reinforcement.experiments.settings import Setting
from ai.reinforcement.mdp_types import Policy


class Rest:
    def __init__(self, setting: Setting, discount: float) -> None:
        self._discount, self._step_size = discount, schedule_of(setting.step_size)
        self._takes_best = setting.target == "optimal"
        self._qualities: dict[tuple[Any, Any], float] = defaultdict(float)
        self._counts: Counter[tuple[Any, Any]] = Counter()
        self._held: list[Frame] = []

    def see(self, frame: Frame, environment: Environment[Any]) -> None:
        if self._held:
            self._learn_held(environment, frame.action)
        self._held.append(frame)
        if environment.is_end_state(frame.next_state):
            self._learn_held(environment, None)

    def after_cut(self, environment: Environment[Any], policy: Policy) -> float:
        """The discounted worth of what would have followed the latest frame."""
        state, action = self._held[0].next_state, None
        if not self._takes_best:
            action = policy.action_from_state(state, environment.actions_from_state(state))
        return self._learn_held(environment, action)

    def _learn_held(self, environment: Environment[Any], next_action: Any) -> float:
        state, action, reward, next_state = self._held.pop()
        ahead = environment.actions_from_state(next_state) if self._takes_best else [next_action]
        rest = self._discount * max((self._qualities[next_state, a] for a in ahead), default=0)
        error = reward + rest - self._qualities[state, action]
        self._qualities[state, action] += self._step_size.at(self._counts[state, action]) * error
        self._counts[state, action] += 1
        return rest
