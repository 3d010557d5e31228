"""An experiment: two step sizes on the swamp isle.

Level: intermediate.

    S . ~ ~        Go from S, at (0, 0), to G, at (2, 3), by "N", "S", "E" and "W".
    . ~ ~ .        A move costs 20 from a swamp (~), and 1 from any other cell.
    . . ~ G        The best route earns -24.

Q-learning moves each quality part of the way to its target:

    Q <- Q + alpha * (target - Q)

With alpha = 1/N, Q is the mean of all its targets. With a fixed alpha, recent ones weigh most.

Write `reinforcement_learning_swamp_isle`. Run the library's `qlearning_with_update` twice, at
discount 1: with `learning_rate=None`, which is 1/N, and with 0.2. Each run begins with its own
`EpsilonGreedyPolicy`, made from `POOR_POLICY` with epsilon 0.1. Give `seed` to the environments and
the policies, so that the same seed gives the same result. Then run
`python -m exercises.swamp_isle`, and answer: why does 1/N stall far from the goal?

Example: a pair gets the targets -1, -1, -1, and then -24 three times. 1/N ends at their mean,
-12.5. A fixed 0.5 ends near -21.

Check it: ai-rl check swamp_isle        Stuck? ai-rl hint swamp_isle
"""

from typing import NamedTuple

from ai.reinforcement import (
    EnvironmentFromMDP,
    EpsilonGreedyPolicy,
    MDPSwampIsle,
    PolicyMapping,
    QualitiesMapping,
    qlearning_with_update,
)

Cell = tuple[int, int]

ISLE = MDPSwampIsle()
# East through the swamps, then south.
POOR_POLICY = {cell: "E" if cell[1] < 3 else "S" for cell in ISLE.states if cell != (2, 3)}


class SwampResult(NamedTuple):
    one_over_n: QualitiesMapping[Cell]
    fixed: QualitiesMapping[Cell]
    policy_mapping: PolicyMapping  # of the run with the fixed step size, once it is over


def reinforcement_learning_swamp_isle(
    *, nb_episodes_per_state: int = 1_000, seed: int = 0
) -> SwampResult:
    raise NotImplementedError  # your code here


if __name__ == "__main__":
    from ai.reinforcement.course.experiment_reports import report_swamp_isle

    report_swamp_isle(
        reinforcement_learning_swamp_isle, ISLE, POOR_POLICY, globals().get("ANSWERS")
    )
