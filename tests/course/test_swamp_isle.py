"""The swamp isle experiment."""

from ai.reinforcement.testing import as_policy, as_qualities, expect, with_fields


def run(solution, rounds, seed):
    experiment = solution.reinforcement_learning_swamp_isle
    result = experiment(nb_episodes_per_state=rounds, seed=seed)
    with_fields(experiment, result, "SwampResult", "one_over_n", "fixed", "policy_mapping")
    return {
        "one_over_n": as_qualities(experiment, result.one_over_n, "as one_over_n "),
        "fixed": as_qualities(experiment, result.fixed, "as fixed "),
    }, as_policy(experiment, result.policy_mapping, "as policy_mapping ")


def start_value(qualities):
    return max(qualities.get(((0, 0), action), 0) for action in "SE")


def test_the_seed_decides_the_result(solution):
    first, again, other = (run(solution, 2, seed)[0] for seed in (1, 1, 2))
    for name in first:
        expect(f"Whether the same seed gives the same {name}", again[name] == first[name], True)
        expect(f"Whether another seed changes {name}", other[name] != first[name], True)


def test_the_budget_is_used(solution):
    few, more = (run(solution, rounds, seed=1)[0] for rounds in (1, 3))
    for name in few:
        expect(f"Whether more rounds change {name}", few[name] != more[name], True)


def test_one_over_n_stalls_where_a_fixed_step_arrives(solution):
    tables, mapping = run(solution, 100, seed=3)
    what = "After 100 rounds, the value of the start"
    expect(f"{what} with the fixed step size", start_value(tables["fixed"]), -24, tolerance=0.5)
    expect(f"{what} with 1/N", start_value(tables["one_over_n"]), -10, tolerance=2)
    route = [mapping.get(cell) for cell in [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2)]]
    expect("The route of the final policy", route, ["S", "S", "E", "E", "E"])
