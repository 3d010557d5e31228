"""Runs both step sizes in a loop, in one environment."""

from typing import NamedTuple

import ai.reinforcement as rl

ISLE = rl.MDPSwampIsle()
POOR_POLICY = {cell: "E" if cell[1] < 3 else "S" for cell in ISLE.states if cell != (2, 3)}


class SwampResult(NamedTuple):
    one_over_n: dict
    fixed: dict
    policy_mapping: dict


def reinforcement_learning_swamp_isle(*, nb_episodes_per_state=1_000, seed=0):
    environment, tables = rl.EnvironmentFromMDP(ISLE, seed=seed), []
    for rate in None, 0.2:
        policy = rl.EpsilonGreedyPolicy(POOR_POLICY, epsilon=0.1, seed=seed)
        tables.append(
            rl.qlearning_with_update(environment, (0, 0), policy, 1, nb_episodes_per_state, rate)
        )
    return SwampResult(*tables, policy.policy_mapping)
