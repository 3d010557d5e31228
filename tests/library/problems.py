"""MDPs for the library's tests."""

import random

from hypothesis import given, settings, strategies

import ai.reinforcement as rl
from ai.reinforcement.learners.description import all_learners

DESCRIBED = [description for _, description in sorted(all_learners().items())]
LEARNERS = [each.function for each in DESCRIBED]
CONTROL = [each.function for each in DESCRIBED if each.agent.updates_policy]
MONTE_CARLO = [each.function for each in DESCRIBED if each.agent.needs_whole_episodes]
COURSE = [
    rl.model_based_Monte_Carlo,
    rl.model_free_Monte_Carlo,
    rl.sarsa,
    rl.qlearning,
    rl.qlearning_with_update,
]
CHAIN = {
    "a": {"go": {"b": (1, 1)}},
    "b": {"go": {"c": (1, 2)}},
    "c": {"go": {"end": (1, 4)}},
    "end": {},
}
CIRCLE = {"a": {"go": {"b": (1, -1)}}, "b": {"go": {"a": (1, -1)}}}


def for_random_seeds(nb_examples):
    """Give the test a `seed`: the same ones at every run."""
    options = settings(max_examples=nb_examples, derandomize=True, deadline=None, database=None)
    return lambda test: options(given(seed=strategies.integers(0, 10**6))(test))


def random_mapping(
    seed, nb_states=4, actions=(1, 4), outcomes=(1, 6), rewards=(-2, -1, 0, 0, 1), leak=0.2
):
    """States 0, 1... and "end", which each action reaches with probability `leak` or more."""
    rng = random.Random(seed)
    states = [*range(nb_states), "end"]
    mapping = {state: {} for state in states}
    for state in states[:-1]:
        for action in ["a", 0, (1,), "b"][: rng.randint(*actions)]:
            targets = rng.sample(states, min(rng.randint(*outcomes), len(states)))
            weights = {target: rng.randint(1, 3) for target in targets}
            shares = {to: (1 - leak) * w / sum(weights.values()) for to, w in weights.items()}
            if leak:
                shares["end"] = shares.get("end", 0) + leak
            mapping[state][action] = {to: (p, rng.choice(rewards)) for to, p in shares.items()}
    return mapping


def players(mapping, seed=0, epsilon=0.3):
    """The first three arguments of a learner."""
    mdp = rl.MDPFromMapping(mapping) if isinstance(mapping, dict) else mapping
    policy = rl.EpsilonGreedyPolicy({}, epsilon, seed=seed)
    return rl.EnvironmentFromMDP(mdp, seed=seed), mdp.start, policy
