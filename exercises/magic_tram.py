"""An experiment: four learners ride the magic tram.

Level: easy.

Go from block 2 to block 13. Walking pays -1 and moves one block. The tram pays -2 and doubles the
block number, but one time in five it fails and stays. The learners play the same random policy, yet
they do not all learn the same thing:

    Monte Carlo and SARSA:  Q(s, a) = mean of r + Q(s', the action that the policy plays)
    Q-learning:             Q(s, a) = mean of r + Q(s', the best action)

Write `reinforcement_learning_magic_tram`, which fills in a `TramResult` with the library's learners
at discount 1. Give `seed` to the environment and to the random policy, so that the same seed gives
the same result. Then run `python -m exercises.magic_tram`, and answer:

1. Is the fail probability recovered?
2. Why do Monte Carlo and SARSA differ from the optimal qualities, and where do they agree?
3. Do they agree with Q-learning once they follow its policy?

Example: `sarsa(EnvironmentFromMDP(TRAM, seed=0), 2, RandomPolicy(seed=0), nb_episodes_per_state=9)`
gives {(2, "walk"): ..., (2, "tram"): ..., ...}. A model is {state: {action: {next_state:
(probability, reward)}}}, and `qlearning` returns the qualities and a policy mapping.

Check it: ai-rl check magic_tram        Stuck? ai-rl hint magic_tram
"""

from typing import NamedTuple

from ai.reinforcement import (
    EnvironmentFromMDP,
    MDPMagicTram,
    PolicyFromMapping,
    PolicyMapping,
    QualitiesMapping,
    RandomPolicy,
    model_based_Monte_Carlo,
    model_free_Monte_Carlo,
    qlearning,
    sarsa,
)

TRAM = MDPMagicTram(2, 13, fail_probability=0.2)


class TramResult(NamedTuple):
    fail_probability: float  # that the tram at block 6 stays there, in the estimated model
    monte_carlo: QualitiesMapping[int]  # these three under the random policy
    sarsa: QualitiesMapping[int]
    qlearning: QualitiesMapping[int]
    policy_mapping: PolicyMapping  # Q-learning's
    monte_carlo_following: QualitiesMapping[int]  # these two under Q-learning's policy
    sarsa_following: QualitiesMapping[int]


def reinforcement_learning_magic_tram(
    *, nb_episodes_per_state: int = 100_000, seed: int = 0
) -> TramResult:
    raise NotImplementedError  # your code here


if __name__ == "__main__":
    from ai.reinforcement.course.experiment_reports import report_magic_tram

    report_magic_tram(reinforcement_learning_magic_tram, TRAM, globals().get("ANSWERS"))
