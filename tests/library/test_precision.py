"""The convergence check. The benchmark measures its promise on more problems and seeds."""

from math import inf

import gymnasium
import pytest

import ai.reinforcement as rl
from ai.reinforcement.learners.description import all_learners
from ai.reinforcement.planning import model

TRAM, SWAMP = rl.MDPMagicTram(2, 13), rl.MDPSwampIsle()


class Opaque(rl.Environment):
    """It shows no table."""

    def __init__(self, mdp, seed):
        self._inner = rl.EnvironmentFromMDP(mdp, seed=seed)

    def actions_from_state(self, state):
        return self._inner.actions_from_state(state)

    def outcome_from_state_and_action(self, state, action):
        return self._inner.outcome_from_state_and_action(state, action)


def at_random(learner, mdp, until, rounds=10**7, seed=0, kind=rl.EnvironmentFromMDP, **options):
    start = next(iter(mdp.states))
    environment, policy = kind(mdp, seed=seed), rl.RandomPolicy(seed=seed)
    return learner(environment, start, policy, nb_episodes_per_state=rounds, until=until, **options)


def largest_error(estimates, exact):
    return max(abs(estimates.get(pair, 0) - quality) for pair, quality in exact.items())


def on_the_swamp(learning_rate, rounds):
    environment, until = rl.EnvironmentFromMDP(SWAMP, seed=0), rl.Precision(0.5)
    policy = rl.EpsilonGreedyPolicy({}, seed=0)
    qualities = rl.qlearning_with_update(
        environment, (0, 0), policy, 1.0, rounds, learning_rate, until=until
    )
    return until, largest_error(qualities, rl.value_iteration(SWAMP).qualities)


def test_one_over_n_lags_on_the_swamp_isle_where_a_fixed_step_arrives():
    until, error = on_the_swamp(None, 1_000)
    assert (until.reached, until.reason, until.rounds) == (False, "the learner lags", 1_000)
    assert until.bound == pytest.approx(error)
    assert f"{until.pair} holds it back: the learner lags" in repr(until)
    until, error = on_the_swamp(0.2, 100_000)
    assert (until.reached, until.rounds < 2_000, error <= 0.5) == (True, True, True)


def test_the_promise_on_the_dice_game():
    exact, errors = {("in", "stay"): 11.5, ("in", "quit"): 10}, []
    for seed in range(40):
        qualities = at_random(
            rl.model_free_Monte_Carlo, rl.MDPGame(), until := rl.Precision(0.6), seed=seed
        )
        assert until.reached
        errors.append(largest_error(qualities, exact))
    assert sum(error > 0.6 for error in errors) <= 2
    assert max(errors) > 0.2  # the bound is not idle


def test_it_changes_no_result():
    until, history = rl.Precision(1.0), rl.History([3, 10**6])
    first = at_random(rl.qlearning, TRAM, until, 10**5, history=history)
    assert first == at_random(rl.qlearning, TRAM, None, until.rounds)
    assert (history.rounds, len(history.returns)) == ([3], until.rounds)


def rare_loss(probability, to="lost"):
    """Driving is worth -12, and looks like -2 until the loss is met."""
    drive = {"home": (1 - probability, -2), to: (probability, -2 - 10 / probability)}
    return rl.MDPFromMapping({"a": {"safe": {"home": (1, -1)}, "drive": drive}, "home": {}, to: {}})


class OwnPolicy(rl.EpsilonGreedyPolicy):
    def action_from_state(self, state, actions):
        return super().action_from_state(state, actions)


@pytest.mark.parametrize(
    ("probability", "kind", "policy"),
    [
        (0.01, rl.EnvironmentFromMDP, rl.EpsilonGreedyPolicy),
        (1e-9, rl.EnvironmentFromMDP, rl.EpsilonGreedyPolicy),
        (1e-9, rl.EnvironmentFromMDP, OwnPolicy),
        (0.01, Opaque, rl.EpsilonGreedyPolicy),
    ],
)
def test_a_rare_loss_is_never_overlooked(probability, kind, policy):
    for seed in range(8):
        environment, until = kind(rare_loss(probability), seed=seed), rl.Precision(0.5)
        rl.qlearning_with_update(environment, "a", policy({}, seed=seed), 1.0, 3_000, until=until)
        assert not until.reached


def test_a_state_behind_a_rare_outcome_must_be_met():
    rare = {"end": (1 - 1e-9, 0), "b": (1e-9, 0)}
    mdp = rl.MDPFromMapping({"a": {"go": rare}, "b": {"go": {"end": (1, 5)}}, "end": {}})
    at_random(rl.qlearning, mdp, until := rl.Precision(0.5), rounds=2_000)
    assert (until.reached, until.pair, until.reason) == (False, ("b", "go"), "never tried")


@pytest.mark.parametrize(
    ("options", "odds", "tries"), [({}, "1,000", 3_688), ({"rarest": 1e-4}, "10,000", 36_887)]
)
def test_without_a_table_it_states_the_rarest_outcome_that_it_allows_for(options, odds, tries):
    # (1 - rarest) ** tries is just below 0.025, which is half of the risk.
    mdp = rl.MDPFromMapping({"a": {"go": {"end": (1, 1)}}, "end": {}})
    for rounds in tries - 1, tries:
        at_random(rl.qlearning, mdp, until := rl.Precision(0.5, **options), rounds, kind=Opaque)
        assert (until.reached, until.bound_where_tried) == (
            (True, 0) if rounds == tries else (False, inf)
        )
    assert repr(until).endswith(f"no outcome is rarer than 1 in {odds}.")


@pytest.mark.thorough
def test_compiled_it_stops_at_the_same_round():
    plain, fast = rl.Precision(0.3), rl.Precision(0.3)
    results = [
        at_random(rl.qlearning, TRAM, until, compiled=until is fast) for until in (plain, fast)
    ]
    assert (results[0], repr(plain)) == (results[1], repr(fast))


@pytest.mark.parametrize("name", all_learners())
def test_every_learner_takes_it(name):
    setting, until = rl.Setting(name), rl.Precision(0.2 if "model_based" in name else 20)
    policy = (
        rl.EpsilonGreedyPolicy({}, 0.3, seed=0)
        if setting.updates_policy
        else rl.RandomPolicy(seed=0)
    )
    environment = rl.EnvironmentFromMDP(rl.MDPGame(), seed=0)
    setting.description.function(
        environment, "in", policy, nb_episodes_per_state=9_999, until=until
    )
    assert (until.reached, until.bound <= until.error, until.rounds < 9_999) == (True, True, True)


def test_what_holds_it_back():
    environment, until = rl.EnvironmentFromMDP(rl.MDPGame(), seed=0), rl.Precision(0.01)
    stay = rl.PolicyFromMapping({"in": "stay"})
    rl.qlearning(environment, "in", stay, until=until)
    assert (until.pair, until.reason, until.bound) == (("in", "quit"), "never tried", inf)
    rl.model_free_Monte_Carlo(environment, "in", stay, until=until)
    assert (until.pair, until.reason) == (("in", "stay"), "too few samples")


def test_a_few_equal_samples_prove_nothing():
    bet = rl.MDPFromMapping(
        {"a": {"bet": {"won": (0.99, 1), "lost": (0.01, -100)}}, "won": {}, "lost": {}}
    )
    at_random(rl.qlearning, bet, until := rl.Precision(0.5), rounds=5)
    assert (until.reached, until.reason) == (False, "too few samples")
    assert until.bound == pytest.approx(101)


def test_a_large_problem_gets_a_bound_at_least_as_wide(monkeypatch):
    exact, loose = rl.Precision(1e-3), rl.Precision(1e-3)
    at_random(rl.qlearning, TRAM, exact, rounds=300)
    monkeypatch.setattr(model, "SMALL", 1)
    at_random(rl.qlearning, TRAM, loose, rounds=300)
    assert exact.bound <= loose.bound < 3 * exact.bound


def test_a_live_environment_with_noisy_rewards():
    class Noisy(gymnasium.Env):
        observation_space, action_space = gymnasium.spaces.Discrete(1), gymnasium.spaces.Discrete(2)

        def reset(self, *, seed=None, options=None):
            super().reset(seed=seed)
            return 0, {}

        def step(self, action):
            return 0, self.np_random.normal(action), True, False, {}

    qualities, _ = rl.qlearning(
        rl.EnvironmentFromGymnasium(Noisy(), seed=0),
        0,
        rl.RandomPolicy(seed=0),
        1.0,
        10**6,
        until=(until := rl.Precision(0.05)),
    )
    assert largest_error(qualities, {(0, 0): 0, (0, 1): 1}) <= 0.05
    assert 2 * (1.96 / 0.05) ** 2 < until.steps < 20_000


@pytest.mark.parametrize("arguments", [(0,), (-1,), (0.1, 1), (0.1, 95), (0.1, 0)])
def test_bad_arguments(arguments):
    with pytest.raises(ValueError, match="error" if len(arguments) == 1 else "confidence"):
        rl.Precision(*arguments)


def test_a_loop_that_pays_for_ever_is_not_blamed_on_the_samples():
    mdp = rl.MDPFromMapping({"a": {"loop": {"a": (1, 1)}, "go": {"b": (1, 0)}}, "b": {}})
    at_random(rl.qlearning, mdp, until := rl.Precision(0.1), rounds=2_000)
    assert (until.reached, until.reason) == (False, "no finite answer")
    assert "Use a discount below 1" in until.why
