"""The best policy that keeps exploring: what SARSA and its kin converge to when they steer.

Exploration is moved into the MDP: choosing an action there plays it with probability 1 - epsilon,
and another one otherwise. The optimal policy of that MDP is the mapping sought.
"""

import numpy as np
from scipy.sparse import csr_array

from ai.reinforcement import arguments
from ai.reinforcement.mdp_types import MDPProblem
from ai.reinforcement.planning.evaluate_policy import evaluate_policy
from ai.reinforcement.planning.model import Model
from ai.reinforcement.planning.results import Solution
from ai.reinforcement.planning.value_iteration import solve
from ai.reinforcement.policies import EpsilonGreedyPolicy, index_probability


def best_epsilon_greedy(mdp: MDPProblem, epsilon: float = 0.1, discount: float = 1.0) -> Solution:
    """The best mapping for an `EpsilonGreedyPolicy`, and what it earns while it explores."""
    epsilon = arguments.fraction("epsilon", epsilon)
    discount = arguments.fraction("discount", discount)
    model = Model.of(mdp)
    firsts, sizes = model.table.first_pair[:-1].tolist(), np.diff(model.table.first_pair).tolist()
    entries = [
        (index_probability(played, size, chosen, epsilon), first + chosen, first + played)
        for first, size in zip(firsts, sizes, strict=True)
        for chosen in range(size)
        for played in range(size)
    ]
    shares, rows, columns = map(np.array, zip(*entries, strict=True))
    mixing = csr_array((shares, (rows.astype(np.int32), columns.astype(np.int32))))
    mixing.eliminate_zeros()
    exploring = Model(model.table, mixing @ model.transitions, mixing @ model.rewards)
    mapping = solve(exploring, discount).policy_mapping
    earned = evaluate_policy(model.table, EpsilonGreedyPolicy(mapping, epsilon, seed=0), discount)
    return Solution(earned.values, earned.qualities, mapping)
