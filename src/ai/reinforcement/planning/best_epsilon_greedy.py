"""The best policy that keeps exploring: SARSA converges to it when it updates its policy.

Exploration is moved into the MDP: choosing an action there plays it with probability 1 - epsilon,
and another one otherwise. The optimal policy of that MDP is the mapping sought.
"""

from dataclasses import replace

import numpy as np

from ai.reinforcement._support import arguments
from ai.reinforcement._support.ragged import owners_of, spans
from ai.reinforcement.mdp_types import MDPProblem
from ai.reinforcement.planning.evaluate_policy import evaluate_policy
from ai.reinforcement.planning.exact.optimum import solve
from ai.reinforcement.planning.model import Model
from ai.reinforcement.planning.results import Solution, named_policy
from ai.reinforcement.policies import EpsilonGreedyPolicy
from ai.reinforcement.tabular_mdp import tabulate

MANY_ACTIONS = 8


@arguments.checks_keywords
def best_epsilon_greedy(mdp: MDPProblem, epsilon: float = 0.1, discount: float = 1.0) -> Solution:
    """Return the best mapping for an `EpsilonGreedyPolicy`, and what it earns while it explores."""
    epsilon = arguments.fraction("epsilon", epsilon)
    model = Model.of(table := tabulate(mdp), discount)
    policy = solve(_exploring(model, epsilon), tolerance=0).policy
    mapping = named_policy(table, policy[: model.nb_states])
    earned = evaluate_policy(table, EpsilonGreedyPolicy(mapping, epsilon, seed=0), discount)
    return Solution(earned.values, earned.qualities, mapping)


def _exploring(model: Model, epsilon: float) -> Model:
    """Listing every other action under each one would take memory in the square of their number.

    So a state with many actions gets a twin, in which they are all played equally.
    """
    nb_pairs, sizes = len(model.rewards), np.diff(model.first_pair)
    of_others = epsilon / np.maximum(sizes - 1, 1)
    of_own = np.where(sizes > 1, 1 - epsilon, 1)
    has_twin = (sizes > MANY_ACTIONS) & (of_own >= of_others) & (epsilon > 0)
    crowded = np.flatnonzero(has_twin)

    direct = np.flatnonzero(~has_twin[model.owners])
    played, firsts = spans(model.first_pair, model.owners[direct])
    chosen, owners = direct[owners_of(firsts)], model.owners[played]
    parts = [(chosen, played, np.where(chosen == played, of_own[owners], of_others[owners]))]
    if len(crowded):
        pairs, firsts = spans(model.first_pair, crowded)
        detours, owners = nb_pairs + owners_of(firsts), model.owners[pairs]
        stop = nb_pairs + len(crowded)
        parts += [
            (pairs, pairs, (of_own - of_others)[owners]),
            (pairs, detours, (of_others * sizes)[owners]),
            (detours, pairs, 1 / sizes[owners]),
            (np.array([stop]), np.array([stop]), np.ones(1)),
        ]
        model = _with_twins(model, len(crowded))
    rows, played, shares = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(rows, kind="stable")
    return model.mixing(model.first_pair, rows[order], played[order], shares[order])


def _with_twins(model: Model, nb_twins: int) -> Model:
    """Add the twins and then a terminal state, each with one pair that leads to it for nothing.

    A detour through a twin takes no time, so the discount becomes a chance of ending instead.
    """
    added = np.arange(nb_twins + 1)
    stop, lasts = model.nb_states + nb_twins, model.first_outcome[1:]
    first_outcome = model.first_outcome + np.arange(len(model.first_outcome))
    probabilities = np.insert(model.discount * model.probabilities, lasts, 1 - model.discount)
    return replace(
        model,
        is_end=np.append(model.is_end, added == nb_twins),
        first_pair=np.append(model.first_pair, model.first_pair[-1] + 1 + added),
        first_outcome=np.append(first_outcome, first_outcome[-1] + 1 + added),
        next_states=np.append(np.insert(model.next_states, lasts, stop), model.nb_states + added),
        probabilities=np.append(probabilities, np.ones(len(added))),
        payments=np.append(np.insert(model.payments, lasts, model.rewards), np.zeros(len(added))),
        discount=1.0,
    )
