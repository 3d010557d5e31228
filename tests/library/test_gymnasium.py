from statistics import fmean

import gymnasium
import pytest

import ai.reinforcement as rl

from .problems import LEARNERS


def table(name, **settings):
    return rl.MDPFromGymnasium(gymnasium.make(name, **settings))


def live(name, seed=0, **settings):
    environment = rl.EnvironmentFromGymnasium(gymnasium.make(name, **settings), seed=seed)
    return environment, environment.start, rl.EpsilonGreedyPolicy({}, 0.3, seed=seed)


@pytest.mark.parametrize(
    ("name", "discount", "value"),
    [
        ("FrozenLake-v1", 0.9, 0.068891),
        ("FrozenLake-v1", 0.99, 0.542026),
        ("FrozenLake-v1", 1, 14 / 17),
        ("FrozenLake8x8-v1", 1, 1),
        ("CliffWalking-v1", 1, -13),
        ("CliffWalkingSlippery-v1", 1, -64.709176),
        ("Taxi-v4", 1, 7.93),
    ],
)
def test_the_policy_earns_the_published_value_and_arrives(name, discount, value):
    mdp = table(name)
    solution = rl.value_iteration(mdp, discount)
    assert fmean(solution.values[start] for start in mdp.starts) == pytest.approx(value, abs=1e-6)
    policy = rl.PolicyFromMapping(solution.policy_mapping)
    assert rl.value_from_starts(mdp, policy, discount) == (pytest.approx(value, abs=1e-6), True)


def test_the_chances_within_the_time_limit():
    lake = table("FrozenLake-v1")
    planned = rl.value_iteration(lake, 0.9).policy_mapping
    best = followed = dict.fromkeys(lake.states, 0.0)
    for _ in range(100):
        best = best | {s: max(rl.quality(lake, best, s, a) for a in range(4)) for s in planned}
        followed = followed | {s: rl.quality(lake, followed, s, a) for s, a in planned.items()}
    assert (best[0], followed[0]) == pytest.approx((0.7442, 0.7298), abs=5e-5)
    assert max(rl.value_iteration(lake).values.values()) <= 1


def test_the_quirks_of_the_tables():
    cliff = table("CliffWalkingSlippery-v1")
    assert cliff.outcomes_from_state_and_action(36, 0)[36] == pytest.approx((2 / 3, -50.5))
    assert not cliff.actions_from_state(47)
    assert {type(state) for state in cliff.states} == {int}
    assert len(table("Taxi-v4").starts) == 300


def test_a_state_that_ends_only_sometimes():
    env = gymnasium.make("FrozenLake-v1", desc=["SG"])
    env.unwrapped.P = {0: {0: [(0.5, 0, 1, False), (0.5, 0, 1, True), (0, 1, 9, False)]}}
    assert rl.value_iteration(rl.MDPFromGymnasium(env)).values == {0: 2, rl.END: 0}


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        (lambda: gymnasium.make("Blackjack-v1"), "no table"),
        (lambda: gymnasium.make("Taxi-v4", fickle_passenger=True), "fickle_passenger"),
        (
            lambda: gymnasium.wrappers.TransformReward(gymnasium.make("Taxi-v4"), abs),
            "TransformReward",
        ),
    ],
)
def test_a_table_that_would_mislead_is_refused(env, cause):
    with pytest.raises(ValueError, match=f"{cause}.*EnvironmentFromGymnasium"):
        rl.MDPFromGymnasium(env())


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_learns_blackjack_repeatably(learner):
    first, again, other = (
        learner(*live("Blackjack-v1", seed), nb_episodes_per_state=40) for seed in (1, 1, 2)
    )
    assert first == again != other


def test_sticking_on_a_hand_does_not_make_it_an_end():
    qualities = rl.model_free_Monte_Carlo(*live("Blackjack-v1"), 1.0, 3_000)
    assert qualities[(20, 10, 0), 0] > 0 > qualities[(20, 10, 0), 1]


def test_truncation_is_a_cut_and_termination_an_end():
    environment, start, _ = live("CliffWalking-v1", max_episode_steps=1)
    bumping = rl.PolicyFromMapping({36: 3})
    assert rl.sarsa(environment, start, bumping, 1.0, 3, learning_rate=1) == {(36, 3): -3}
    for learner in rl.model_free_Monte_Carlo, rl.model_based_Monte_Carlo:
        with pytest.raises(rl.CutEpisodeError):
            learner(environment, start, bumping)
    environment, start, _ = live(
        "FrozenLake-v1", desc=["SG"], is_slippery=False, max_episode_steps=1
    )
    assert rl.model_free_Monte_Carlo(environment, start, rl.PolicyFromMapping({0: 2})) == {
        (0, 2): 1
    }


@pytest.mark.parametrize(
    ("name", "cause"), [("CartPole-v1", "continuous"), ("Pendulum-v1", "Discrete")]
)
def test_continuous_spaces_are_refused(name, cause):
    with pytest.raises(ValueError, match=cause):
        live(name)
