from statistics import fmean

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.toy_text import FrozenLakeEnv

import ai.reinforcement as rl

from .problems import LEARNERS


class Doubling:
    def step(self, action):
        state, reward, *rest = super().step(action)
        return state, 2 * reward, *rest


class Doubled(Doubling, gymnasium.Wrapper):
    pass


class DoubledLake(Doubling, FrozenLakeEnv):
    pass


class TwoDoors(gymnasium.Env):
    """Its table is made of lists. State 0 pays 10 and state 1 nothing; 0 is 9 times as likely."""

    def __init__(self):
        self.P = [[[(1, 2, 10, True)]], [[(1, 2, 0, True)]], [[(1, 2, 0, True)]]]

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return int(self.np_random.random() < 0.1), {}


def patched_cliff():
    env = gymnasium.make("CliffWalking-v1")
    env.step = Doubled(env.env).step
    return env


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


def test_harmless_wrappers_are_looked_through():
    env = gymnasium.wrappers.RecordEpisodeStatistics(gymnasium.make("CliffWalking-v1"))
    assert rl.value_iteration(rl.MDPFromGymnasium(env)).values[36] == -13


def test_starts_count_by_their_probability():
    env = TwoDoors()
    env.initial_state_distrib = [0.9, 0.1, 0]
    mdp = rl.MDPFromGymnasium(env)
    assert rl.value_from_starts(mdp, rl.RandomPolicy()) == (pytest.approx(9), True)
    comparison = rl.compare(mdp, "sarsa", rounds=1, seeds=1, mine={"sarsa": rl.sarsa})
    returns = [performance.returns[0, 0] for performance in comparison.performances]
    assert [comparison.optimal_value, *returns] == pytest.approx([9, 9, 9])


def test_a_random_reset_is_sampled_and_said_to_be(capsys):
    mdp = rl.MDPFromGymnasium(TwoDoors())
    assert mdp.start_probabilities == pytest.approx([0.9, 0.1], abs=0.02)
    rl.show_solution(mdp, rl.value_iteration(mdp))
    assert "estimated from 10,000 resets" in capsys.readouterr().out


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
        (lambda: Doubled(gymnasium.make("CliffWalking-v1")), "wrapper Doubled"),
        (lambda: gymnasium.wrappers.NormalizeReward(gymnasium.make("Taxi-v4")), "NormalizeReward"),
        (patched_cliff, "leaves out the wrapper"),
        (DoubledLake, "step method of DoubledLake"),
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


def sheet_of_a_bet(folder):
    text = "state,action,next_state,probability,reward\na,bet,b,0.5,-1\na,bet,b,0.5,-100"
    (folder / "a.csv").write_text(text, encoding="utf-8")
    return rl.load_problem(folder / "a.csv")


@pytest.mark.parametrize(
    "make",
    [
        lambda _: rl.MDPCliff(0.2),
        lambda _: rl.load_problem("CliffWalkingSlippery-v1"),
        sheet_of_a_bet,
    ],
)
def test_an_environment_draws_the_real_rewards_and_not_their_mean(make, tmp_path):
    mdp = make(tmp_path)
    environment, actions = (
        rl.EnvironmentFromMDP(mdp, seed=0),
        sorted(mdp.actions_from_state(mdp.start)),
    )
    draws = [environment.outcome_from_state_and_action(mdp.start, a) for a in actions * 50]
    assert {reward for _, reward in draws} == {-1, -100}
    comparison = rl.compare(mdp, "qlearning", rounds=20, seeds=3, from_start=True, max_steps=1)
    assert set(comparison.performances[0].returns.flat) == {-1, -100}


def test_planning_sees_the_mean_of_those_rewards(tmp_path):
    assert sheet_of_a_bet(tmp_path).outcomes_from_state_and_action("a", "bet") == {"b": (1, -50.5)}


class Masked(gymnasium.Env):
    observation_space, action_space = gymnasium.spaces.Discrete(2), gymnasium.spaces.Discrete(3)

    def reset(self, *, seed=None, options=None):
        np.random.RandomState(seed)  # it takes 32 bits only
        self.state = 0
        return 0, {"action_mask": np.array([1, 0, 1], dtype=np.int8)}

    def step(self, action):
        self.state += 1
        return 1, action, self.state == 2, False, {"action_mask": [False, True, False]}


def test_only_the_actions_of_the_mask_are_played():
    environment = rl.EnvironmentFromGymnasium(Masked(), seed=0)
    qualities, _ = rl.qlearning(environment, 0, rl.RandomPolicy(seed=0), 0.0, 20)
    assert qualities == {(0, 0): 0, (0, 2): 2, (1, 1): 1}


def test_the_part_of_an_observation_that_is_not_discrete_is_named():
    env, spaces = Masked(), gymnasium.spaces
    env.observation_space = spaces.Dict(direction=spaces.Discrete(4), mission=spaces.Text(9))
    with pytest.raises(ValueError, match=r"observation\['mission'\] is a Text"):
        rl.EnvironmentFromGymnasium(env)
