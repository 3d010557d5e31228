"""The magic tram experiment.

Each band reaches more than six standard deviations from the mean of right runs of 600 rounds.
"""

from ai.reinforcement.testing import as_policy, as_qualities, expect, with_fields

TABLES = "monte_carlo", "sarsa", "qlearning", "monte_carlo_following", "sarsa_following"


def run(solution, rounds, seed):
    experiment = solution.reinforcement_learning_magic_tram
    result = experiment(nb_episodes_per_state=rounds, seed=seed)
    with_fields(experiment, result, "TramResult", "fail_probability", "policy_mapping", *TABLES)
    as_policy(experiment, result.policy_mapping, "as policy_mapping ")
    tables = {
        name: as_qualities(experiment, getattr(result, name), f"as {name} ") for name in TABLES
    }
    return result, tables


def test_the_seed_decides_the_result(solution):
    (first, tables), (again, same_tables) = run(solution, 40, seed=1), run(solution, 40, seed=1)
    expect("With the same seed, fail_probability", again.fail_probability, first.fail_probability)
    _, other_tables = run(solution, 40, seed=2)
    for name in TABLES:
        expect(
            f"Whether the same seed gives the same {name}", same_tables[name] == tables[name], True
        )
    for name in TABLES[:3]:
        expect(f"Whether another seed changes {name}", other_tables[name] != tables[name], True)
    expect("Whether SARSA differs from Monte Carlo", tables["sarsa"] != tables["monte_carlo"], True)


def test_the_budget_is_used(solution):
    (_, few), (_, more) = run(solution, 40, seed=1), run(solution, 61, seed=1)
    for name in TABLES:
        expect(f"Whether more rounds change {name}", few[name] != more[name], True)


def test_each_learner_finds_its_own_answer(solution):
    result, tables = run(solution, 600, seed=3)
    expect("fail_probability", result.fail_probability, 0.2, tolerance=0.09)
    at_random = "It estimates the random policy, for which this is -7.98."
    for name, right, why in [
        ("monte_carlo", -7.98, at_random),
        ("sarsa", -7.5, f"{at_random} SARSA comes slowly."),
        ("qlearning", -6, "It estimates the optimal qualities."),
    ]:
        expect(f"{name}[3, 'tram']", tables[name].get((3, "tram")), right, why, tolerance=0.7)
    expect("policy_mapping[6]", result.policy_mapping.get(6), "tram")
    for name in TABLES[3:]:
        played = {
            action for (state, action), quality in tables[name].items() if state == 6 and quality
        }
        expect(f"Following Q-learning's policy, the actions of {name} at block 6", played, {"tram"})
        expect(f"{name}[6, 'tram']", tables[name][6, "tram"], -3.5, tolerance=0.5)
    differ = tables["sarsa_following"] != tables["monte_carlo_following"]
    expect("Whether SARSA differs from Monte Carlo when they follow that policy", differ, True)
