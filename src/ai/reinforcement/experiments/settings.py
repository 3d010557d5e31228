"""A learner with its settings, and what it should converge to."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ai.reinforcement._support import arguments
from ai.reinforcement._support.text import suggestion
from ai.reinforcement.learners.description import Aim, Description, all_learners
from ai.reinforcement.mdp_types import Policy


@dataclass
class Setting:
    """`parameters` holds the learner's own, such as `learning_rate`, and the policy's `epsilon`.

    `function`, if given, is run in place of the library's learner: your own solution, say.
    """

    learner: str
    parameters: dict[str, Any] = field(default_factory=dict)
    function: Callable[..., Any] | None = None

    def __post_init__(self) -> None:
        known = all_learners()
        names = {name.lower(): name for name in known}
        if (key := self.learner.lower().replace("-", "_")) not in names:
            advice = suggestion(self.learner, known) or f" They are: {', '.join(sorted(known))}."
            raise ValueError(f"there is no learner {self.learner!r}.{advice}")
        self.learner = names[key]
        for name in self.parameters:
            if name not in self.accepted:
                accepted = ", ".join(self.accepted) or "none"
                advice = f"{suggestion(name, self.accepted)} It has: {accepted}"
                raise ValueError(f"{self.learner} has no setting {name!r}.{advice}")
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

    def call(
        self,
        discount: float,
        environment: Any,
        start: Any,
        policy: Policy,
        rounds: int,
        **options: Any,
    ) -> Any:
        """Call the learner with this setting's arguments. Return its Q-values, or its model."""
        options |= {name: value for name, value in self.parameters.items() if name != "epsilon"}
        if self.target != "model":
            options["discount"] = discount
        learner = self.function or self.description.function
        return without_policy(
            learner(environment, start, policy, nb_episodes_per_state=rounds, **options)
        )

    @property
    def description(self) -> Description:
        return all_learners()[self.learner]

    @property
    def accepted(self) -> list[str]:
        names = list(self.description.defaults)
        if self.target != "model":
            names.append("initial_quality")
        if self.updates_policy:
            names.append("epsilon")
        return names

    @property
    def target(self) -> Aim:
        return self.description.aim

    @property
    def updates_policy(self) -> bool:
        return self.description.agent.updates_policy

    @property
    def needs_whole_episodes(self) -> bool:
        return self.description.agent.needs_whole_episodes

    @property
    def step_size(self) -> Any:
        """None stands for 1/N."""
        return (self.description.defaults | self.parameters).get("learning_rate")

    @property
    def epsilon(self) -> float:
        return self.parameters.get("epsilon", 0.1)  # type: ignore[no-any-return]

    @property
    def label(self) -> str:
        details = [
            f"step {value or '1/N'}" if name == "learning_rate" else f"{name} {value}"
            for name, value in self.parameters.items()
        ]
        if self.function is not None:
            details.append("mine")
        return f"{self.learner} ({', '.join(details)})" if details else self.learner


def without_policy(result: Any) -> Any:
    return result[0] if isinstance(result, tuple | list) else result


def parse_value(text: str) -> Any:
    """Return a number, a truth value, None for `1/N`, or else the text itself."""
    words = {"true": True, "false": False, "none": None, "1/n": None}
    if text.strip().lower() in words:
        return words[text.strip().lower()]
    try:
        return ast.literal_eval(text.strip())
    except (SyntaxError, ValueError):
        return text.strip()


def parse_options(words: list[str]) -> dict[str, Any]:
    """Read `--end 20 --fail-probability=0.5`."""
    parameters: dict[str, Any] = {}
    for word in words:
        if word.startswith("--"):
            name, equals, value = word[2:].partition("=")
            parameters[name.replace("-", "_")] = parse_value(value) if equals else True
        elif parameters and parameters[last := list(parameters)[-1]] is True:
            parameters[last] = parse_value(word)
        else:
            raise ValueError(f"unexpected argument {word!r}: name the problem first, then options")
    return parameters
