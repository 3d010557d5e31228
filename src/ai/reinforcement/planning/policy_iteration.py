"""Policy iteration: evaluate the policy exactly, make it greedy, and repeat until it stays.

    V <- the value of pi            pi(s) <- argmax Q(s, .)

A state changes its action only for a strictly better one, so ties cannot make it cycle.
"""

from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np

from ai.reinforcement import arguments
from ai.reinforcement.mdp_types import MDPProblem
from ai.reinforcement.planning import undiscounted
from ai.reinforcement.planning.chains import chain_values
from ai.reinforcement.planning.model import ROUNDING, Model
from ai.reinforcement.planning.results import LazySolution, Solution
from ai.reinforcement.policies import not_offered
from ai.reinforcement.tabular_mdp import Floats, Indices

MARGIN = 20 * ROUNDING  # relative: a smaller gain may be an error of the linear solver


def policy_iteration(
    mdp: MDPProblem, discount: float = 1.0, policy_mapping: Mapping[Any, Any] | None = None
) -> Solution:
    """The optimal values and a policy that earns them, improving on `policy_mapping` if given."""
    discount = arguments.fraction("discount", discount)
    model = Model.of(mdp)
    policy = None if policy_mapping is None else _numbered(model, policy_mapping)
    return improve_until_stable(model, discount, policy)


def improve_until_stable(model: Model, discount: float, policy: Indices | None) -> LazySolution:
    if discount == 1:
        policy = undiscounted.with_finite_values(model, policy)
    elif policy is None:
        policy = model.greedy(model.rewards)
    tried = set()
    while True:
        chain, rewards = model.transitions[policy], model.rewards[policy]
        values = chain_values(model.table, chain, rewards, discount, "a policy earns for ever")
        qualities = model.qualities(values, discount)
        margin = MARGIN * (abs(rewards) + chain @ abs(values) + 1e-3)
        improved = model.improve(policy, qualities, margin)
        _pass_the_news(model, improved, improved != policy, qualities[improved], discount, margin)
        tried.add(hash(policy.tobytes()))
        if hash(improved.tobytes()) in tried:
            break
        policy = improved
    if discount == 1:
        policy = undiscounted.arriving(model, policy, qualities, margin)
    return LazySolution(model.table, qualities, policy)


def _pass_the_news(
    model: Model, policy: Indices, changed: Any, values: Floats, discount: float, margin: Floats
) -> None:
    """Improve, in place, the states that lead to one that has just changed, and so on.

    Without this, good news would travel one state an evaluation: 100,000 on a long chain.
    """
    news = deque(np.flatnonzero(changed).tolist())
    if len(news) > 10 + model.nb_states / 100:
        return
    arrivals, transitions = model.arrivals, model.transitions
    while news:
        state = news.popleft()
        for pair in arrivals.indices[arrivals.indptr[state] : arrivals.indptr[state + 1]].tolist():
            owner = model.owners[pair]
            if not changed[owner]:
                row = slice(transitions.indptr[pair], transitions.indptr[pair + 1])
                future = transitions.data[row] @ values[transitions.indices[row]]
                quality = model.rewards[pair] + discount * future
                if quality > values[owner] + margin[owner] + MARGIN * abs(quality):
                    values[owner] = quality
                    if pair != policy[owner]:
                        policy[owner], changed[owner] = pair, True
                        news.append(owner)


def _numbered(model: Model, policy_mapping: Mapping[Any, Any]) -> Indices:
    table, policy = model.table, model.greedy(model.rewards)
    for state, action in policy_mapping.items():
        actions = table.actions_from_state(state)
        if action in actions:
            number = table.number_of[state]
            policy[number] = table.first_pair[number] + table.actions[number].index(action)
        elif actions:
            raise not_offered(state, action, actions)
    return policy
