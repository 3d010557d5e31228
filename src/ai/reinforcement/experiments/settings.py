"""A learner with its settings, and what it should converge to."""

import ast
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import ai.reinforcement
from ai.reinforcement import arguments
from ai.reinforcement.text import suggestion

Target = Literal["model", "random policy", "optimal", "epsilon-greedy"]

PLAYING_AT_RANDOM: dict[str, Target] = {
    "model_based_Monte_Carlo": "model",
    "model_free_Monte_Carlo": "random policy",
    "sarsa": "random policy",
    "qlearning": "optimal",
}
STEERING: dict[str, Target] = {
    "qlearning_with_update": "optimal",
    "double_qlearning": "optimal",
    "dyna_q": "optimal",
    "monte_carlo_control": "epsilon-greedy",
    "sarsa_with_update": "epsilon-greedy",
    "expected_sarsa": "epsilon-greedy",
    "n_step_sarsa": "epsilon-greedy",
    "sarsa_lambda": "epsilon-greedy",
}
TARGETS = PLAYING_AT_RANDOM | STEERING
OPEN_TO_SETTINGS = ("learning_rate", "n", "lambda_", "nb_planning_steps")


@dataclass
class Setting:
    """`parameters` holds the learner's own, such as `learning_rate`, and the policy's `epsilon`.

    `function`, if given, is run in place of the library's learner: your own solution, say.
    """

    learner: str
    parameters: dict[str, Any] = field(default_factory=dict)
    function: Callable[..., Any] | None = None

    def __post_init__(self) -> None:
        names = {name.lower(): name for name in TARGETS}
        if (key := self.learner.lower().replace("-", "_")) not in names:
            advice = suggestion(self.learner, TARGETS) or f" They are: {', '.join(TARGETS)}."
            raise ValueError(f"there is no learner {self.learner!r}.{advice}")
        self.learner = names[key]
        for name in self.parameters:
            if name not in self.accepted:
                accepted = ", ".join(self.accepted) or "none"
                raise ValueError(f"{self.learner} has no setting {name!r}. It has: {accepted}")
        arguments.fraction("epsilon", self.epsilon)

    @classmethod
    def parse(cls, text: str) -> "Setting":
        """Read `sarsa`, or `qlearning_with_update:learning_rate=1/N,epsilon=0.2`."""
        learner, _, listed = text.partition(":")
        items = (item.partition("=") for item in listed.split(",") if item.strip())
        values = {name.strip().replace("-", "_"): parse_value(value) for name, _, value in items}
        return cls(learner.strip(), values)

    def with_twin(self, functions: Mapping[str, Callable[..., Any]]) -> list["Setting"]:
        """This setting, and the same on the user's own function if there is one."""
        own = functions.get(self.learner)
        return [self] if own is None else [self, replace(self, function=own)]

    @property
    def library_learner(self) -> Callable[..., Any]:
        return getattr(ai.reinforcement, self.learner)  # type: ignore[no-any-return]

    @property
    def accepted(self) -> list[str]:
        own = inspect.signature(self.library_learner).parameters
        names = [name for name in OPEN_TO_SETTINGS if name in own]
        return names + ["initial_quality"] * (self.target != "model") + ["epsilon"] * self.steers

    @property
    def target(self) -> Target:
        return TARGETS[self.learner]

    @property
    def steers(self) -> bool:
        return self.learner in STEERING

    @property
    def needs_whole_episodes(self) -> bool:
        return "monte_carlo" in self.learner.lower()

    @property
    def step_size(self) -> Any:
        """None stands for 1/N."""
        return self.parameters.get("learning_rate", 0.2 if self.steers else None)

    @property
    def epsilon(self) -> float:
        return self.parameters.get("epsilon", 0.1)  # type: ignore[no-any-return]

    @property
    def label(self) -> str:
        details = [
            f"step {value or '1/N'}" if name == "learning_rate" else f"{name} {value}"
            for name, value in self.parameters.items()
        ]
        details += ["mine"] * (self.function is not None)
        return f"{self.learner} ({', '.join(details)})" if details else self.learner


def parse_value(text: str) -> Any:
    """A number, a truth value, None for `1/N`, or else the text itself."""
    words = {"true": True, "false": False, "none": None, "1/n": None}
    if text.strip().lower() in words:
        return words[text.strip().lower()]
    try:
        return ast.literal_eval(text.strip())
    except (SyntaxError, ValueError):
        return text.strip()
