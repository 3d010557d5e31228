"""Gives each learner a fresh environment and a fresh policy, through one helper."""

from typing import NamedTuple

import ai.reinforcement as rl

TRAM = rl.MDPMagicTram(2, 13, fail_probability=0.2)


class TramResult(NamedTuple):
    fail_probability: float
    monte_carlo: dict
    sarsa: dict
    qlearning: dict
    policy_mapping: dict
    monte_carlo_following: dict
    sarsa_following: dict


def reinforcement_learning_magic_tram(*, nb_episodes_per_state=100_000, seed=0):
    def run(learner, mapping=None):
        policy = rl.RandomPolicy(seed=seed) if mapping is None else rl.PolicyFromMapping(mapping)
        environment = rl.EnvironmentFromMDP(TRAM, seed=seed)
        return learner(environment, 2, policy, nb_episodes_per_state=nb_episodes_per_state)

    qualities, mapping = run(rl.qlearning)
    return TramResult(
        fail_probability=run(rl.model_based_Monte_Carlo)[6]["tram"][6][0],
        monte_carlo=run(rl.model_free_Monte_Carlo),
        sarsa=run(rl.sarsa),
        qlearning=qualities,
        policy_mapping=mapping,
        monte_carlo_following=run(rl.model_free_Monte_Carlo, mapping),
        sarsa_following=run(rl.sarsa, mapping),
    )
