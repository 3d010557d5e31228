"""The arguments of one call of a learner, checked."""

from collections.abc import Mapping, Sequence
from typing import Any

from ai.reinforcement._support import arguments
from ai.reinforcement._support.ordering import as_sequence, in_fixed_order
from ai.reinforcement._support.random_stream import RandomStream
from ai.reinforcement.environment_from_mdp import EnvironmentFromMDP
from ai.reinforcement.environment_types import Environment, LiveEnvironment
from ai.reinforcement.learners.agent import Agent
from ai.reinforcement.learners.description import SHARED, description_of
from ai.reinforcement.learners.options import ONE_OVER_N, Decay, Options
from ai.reinforcement.tabular_mdp import TabularMDP

LONG = 10_000  # steps: a shorter run is not worth numbering the states
LARGE = 500  # outcomes in an MDP
_SPARE_POSITION = RandomStream.from_seed(0, "learner").position  # for a policy with no generator


class Job:
    def __init__(self, agent_type: type[Agent], given: Mapping[str, Any]) -> None:
        """`given` holds the parameters of the learner's function, by name."""
        self.agent_type = agent_type
        self.environment: Environment[Any] = given["environment"]
        self.policy: Any = given["policy"]
        options: Options = given["options"]
        for name in options:
            if name not in Options.__annotations__:
                function = description_of(agent_type).function
                raise arguments.unknown_keyword(function, name, Options.__annotations__)
        self.discount = arguments.fraction("discount", given.get("discount", 1.0))
        self.nb_rounds = arguments.whole("nb_episodes_per_state", given["nb_episodes_per_state"])
        self.history, self.until = options.get("history"), options.get("until")
        self.progress, self.compiled = options.get("progress"), options.get("compiled")
        self.epsilon, self.max_steps = options.get("epsilon"), options.get("max_steps")
        if self.max_steps is not None:
            self.max_steps = arguments.whole("max_steps", self.max_steps, least=1)
        self.initial_quality = 0.0
        if "initial_quality" in options:
            self.initial_quality = arguments.finite("initial_quality", options["initial_quality"])
        self._check_objects()
        self.has_fixed_starts, self.starts = self._starts(given["state_"], options.get("starts"))
        """The states that a round plays from. Unless they are fixed, each new state joins them."""
        self.first_starts = frozenset(self.starts)

        is_stock = type(self.environment) is EnvironmentFromMDP
        table = self.environment.table if isinstance(self.environment, EnvironmentFromMDP) else None
        self.state_numbers = table.number_of if table and is_stock else None
        """They give the order of the results. Without them, states come as they were met."""
        self.is_heavy = bool(
            self.compiled
            or self.progress
            or self.history is not None
            or self.until is not None
            or (self.max_steps or 0) > LONG
            or (table is not None and len(table.rewards) > LARGE)
        )
        """If so, the run is taken for a long one from its first step."""

        stream = getattr(self.policy, "random_stream", None)
        self.breaks_ties = isinstance(stream, RandomStream)
        self.stream = stream if isinstance(stream, RandomStream) else RandomStream(_SPARE_POSITION)
        rate = given.get("learning_rate")
        self.settings: dict[str, Any] = {
            "discount": self.discount,
            "step_size": ONE_OVER_N if rate is None else _schedule_of(rate),
        }
        """The agent's numbers, which include the learner's own parameters, such as `n`."""
        for name in given.keys() - {*SHARED, "learning_rate"}:
            self.settings[name] = given[name]

    def _check_objects(self) -> None:
        if not hasattr(self.environment, "yield_frame_in_episode"):
            raise TypeError(
                f"environment must be an Environment, not a {type(self.environment).__name__}. "
                "Wrap an MDP in EnvironmentFromMDP, or Gymnasium's in EnvironmentFromGymnasium"
            )
        kind = type(self.policy).__name__
        if not hasattr(self.policy, "action_from_state"):
            raise TypeError(f"policy must be a Policy, such as PolicyFromMapping, not a {kind}")
        if self.agent_type.updates_policy and not hasattr(self.policy, "policy_mapping"):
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

    def _starts(self, state_: Any, starts: Any) -> tuple[bool, list[Any]]:
        """Return whether every round plays from the same states, and those of the first round."""
        environment = self.environment
        if starts is not None and not (starts := as_sequence(starts)):
            raise ValueError("starts must list at least one state")
        # The first test is only for speed: isinstance is slow on a protocol.
        if type(environment) is not EnvironmentFromMDP and isinstance(environment, LiveEnvironment):
            if starts not in (None, (environment.only_start,)):
                raise ValueError("starts cannot be chosen: this environment picks its own")
            return True, [environment.only_start]
        named = {"state_": (state_,), "starts": starts or ()}
        if starts is None and self.agent_type.updates_policy:
            named["policy_mapping"] = in_fixed_order(self.policy.policy_mapping)
        playable = []
        for name, states in named.items():
            for state in states:
                try:
                    is_terminal = environment.is_end_state(state)
                except (LookupError, TypeError, ValueError) as error:
                    raise ValueError(f"{name}: the environment has no state {state!r}") from error
                if not is_terminal and (starts is None or name == "starts"):
                    playable.append(state)
        return (True, playable) if starts else (False, list(dict.fromkeys(playable)))

    def start_weights(self) -> list[float]:
        return start_weights(self.environment, self.starts if self.has_fixed_starts else None)


def start_weights(environment: Environment[Any], starts: Sequence[Any] | None) -> list[float]:
    """Return how much each start counts in the return of a round. The likeliest counts 1."""
    table = getattr(environment, "table", None)
    if starts is None:
        return [1.0]
    if isinstance(table, TabularMDP):
        numbers = [table.number_of.get(start) for start in starts]
        if numbers == list(table.start_numbers):
            return list(map(float, table.start_probabilities / table.start_probabilities.max()))
    return [1.0] * len(starts)


def _schedule_of(learning_rate: float | Decay) -> Decay:
    if isinstance(learning_rate, Decay):
        arguments.fraction("the start of learning_rate", learning_rate.start, zero=False)
        return learning_rate
    fixed = arguments.fraction("learning_rate", learning_rate, zero=False)
    return Decay(fixed, fixed)
