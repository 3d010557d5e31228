"""The keyword-only options of the learners, and the checked description of one run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypedDict

from ai.reinforcement._support import arguments
from ai.reinforcement._support.ordering import as_sequence, in_fixed_order
from ai.reinforcement.decay import Decay
from ai.reinforcement.engine.agent import Agent
from ai.reinforcement.engine.history import History
from ai.reinforcement.engine.tally import Until
from ai.reinforcement.environment_from_mdp import EnvironmentFromMDP
from ai.reinforcement.environment_types import Environment, LiveEnvironment
from ai.reinforcement.tabular_mdp import TabularMDP

LearningRate: TypeAlias = float | Decay | None
"""A fixed step size, a schedule, or None for 1/N."""


class Options(TypedDict, total=False):
    starts: Iterable[Any] | None
    """The states that each round plays from, in place of all the known ones."""
    progress: bool | None
    """Show a progress bar. By default, only for long runs on a terminal."""
    history: History | None
    until: Until | None
    """A `Precision`, which stops the run once its error is known to be small enough."""
    compiled: bool | None
    """True compiles whenever possible, False never does. By default, long runs compile."""
    initial_quality: float
    """The quality of a pair before its first update."""
    max_steps: int | None
    """Cut each episode after this many steps. A cut is not an end: the target bootstraps."""
    epsilon: Decay | None
    """Set the policy's epsilon at the start of each round."""


@dataclass
class Job:
    agent_type: type[Agent]
    environment: Environment[Any]
    state_: Any
    policy: Any
    discount: float = 1.0
    nb_rounds: int = 1
    learning_rate: LearningRate = None
    parameters: dict[str, Any] = field(default_factory=dict)  # the agent's own fields
    starts: Iterable[Any] | None = None
    progress: bool | None = None
    history: History | None = None
    until: Until | None = None
    compiled: bool | None = None
    max_steps: int | None = None
    initial_quality: float = 0.0
    epsilon: Decay | None = None

    def __post_init__(self) -> None:
        self.discount = arguments.fraction("discount", self.discount)
        self.nb_rounds = arguments.whole("nb_episodes_per_state", self.nb_rounds)
        self.initial_quality = arguments.finite("initial_quality", self.initial_quality)
        if self.max_steps is not None:
            self.max_steps = arguments.whole("max_steps", self.max_steps, least=1)
        self.step_size = schedule_of(self.learning_rate)
        self._check_objects()
        self.first_starts = self._first_starts()

    def _check_objects(self) -> None:
        if not hasattr(self.environment, "yield_frame_in_episode"):
            raise TypeError(
                f"environment must be an Environment, not a {type(self.environment).__name__}. "
                "Wrap an MDP in EnvironmentFromMDP, or Gymnasium's in EnvironmentFromGymnasium"
            )
        kind = type(self.policy).__name__
        if not hasattr(self.policy, "action_from_state"):
            raise TypeError(f"policy must be a Policy, such as PolicyFromMapping, not a {kind}")
        if self.agent_type.steers and not hasattr(self.policy, "policy_mapping"):
            raise TypeError(
                f"this learner rewrites policy.policy_mapping, which a {kind} does not have. "
                "Use EpsilonGreedyPolicy({})"
            )
        if self.until is not None and not hasattr(self.until, "look"):
            raise TypeError(f"until must be a Precision, as in Precision(0.1), not {self.until!r}")
        if self.epsilon is not None and not isinstance(self.epsilon, Decay):
            raise ValueError(f"epsilon must be a Decay, not {self.epsilon!r}")
        if self.epsilon is not None and not hasattr(self.policy, "epsilon"):
            raise TypeError(f"an epsilon schedule needs an EpsilonGreedyPolicy, not a {kind}")

    def _first_starts(self) -> list[Any]:
        """The non-end states that the first round plays from."""
        if self.starts is not None:
            self.starts = as_sequence(self.starts)
            if not self.starts:
                raise ValueError("starts must list at least one state")
        # Asking a protocol costs as much as a thousand compiled steps.
        if type(self.environment) is not EnvironmentFromMDP and isinstance(
            self.environment, LiveEnvironment
        ):
            own_start = self.environment.only_start
            if self.starts not in (None, (own_start,)):
                raise ValueError("starts cannot be chosen: this environment picks its own")
            self.starts = (own_start,)
            return [own_start]
        known = self._playable("state_", [self.state_])
        if self.starts is not None:
            return self._playable("starts", self.starts)
        if self.agent_type.steers:
            known += self._playable("policy_mapping", in_fixed_order(self.policy.policy_mapping))
        return list(dict.fromkeys(known))

    def _playable(self, name: str, states: Iterable[Any]) -> list[Any]:
        playable = []
        for state in states:
            try:
                if not self.environment.is_end_state(state):
                    playable.append(state)
            except (LookupError, TypeError, ValueError) as error:
                raise ValueError(f"{name}: the environment has no state {state!r}") from error
        return playable


def start_weights(environment: Environment[Any], starts: Sequence[Any] | None) -> list[float]:
    """How much the first episodes of a round count in its return: the likeliest start counts 1."""
    table = getattr(environment, "table", None)
    if starts is None:
        return [1.0]
    if isinstance(table, TabularMDP):
        numbers = [table.number_of.get(start) for start in starts]
        if numbers == list(table.start_numbers):
            return list(map(float, table.start_probabilities / table.start_probabilities.max()))
    return [1.0] * len(starts)


def schedule_of(learning_rate: LearningRate) -> Decay:
    if learning_rate is None:
        return Decay(1.0, 0.0, halfway=1.0)
    if isinstance(learning_rate, Decay):
        arguments.fraction("the start of learning_rate", learning_rate.start, zero=False)
        return learning_rate
    fixed = arguments.fraction("learning_rate", learning_rate, zero=False)
    return Decay(fixed, fixed)
