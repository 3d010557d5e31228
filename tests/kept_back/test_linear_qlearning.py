"""Fresh features, against a reference solution that students must not see."""

import pytest

from ai.reinforcement.testing import Case, RecordingEnvironment, as_values, dice, expect

MOVES = {"a": {"go": [("b", 0)]}, "b": {"y": [("end", 9)], "x": [("end", 1)]}}


def reference(episodes, features, discount, learning_rate):
    weights = dict.fromkeys("fg", 0)

    def quality(state, action):
        return sum(weights[name] * value for name, value in features[state, action].items())

    for episode in episodes:
        for state, action, reward, next_state in episode:
            ahead = [quality(next_state, other) for other in MOVES.get(next_state, [])]
            error = reward + discount * max(ahead, default=0) - quality(state, action)
            for name, value in features[state, action].items():
                weights[name] += learning_rate * error * value
    return weights


@pytest.mark.function("linear_qlearning")
def test_fresh_features(solution):
    pairs = [(state, action) for state, row in MOVES.items() for action in row]
    table = {pair: {name: dice().randint(-4, 4) / 4 for name in "fg"} for pair in pairs}
    world = RecordingEnvironment(Case(MOVES, rounds=4, discount=0.9, plays={"b": ["y", "x", "x"]}))
    function = solution.linear_qlearning
    result = function(world, "a", world.policy, lambda *pair: dict(table[pair]), 0.9, 4, 0.25)
    got = dict.fromkeys("fg", 0) | as_values(function, result)
    right = reference(world.episodes, table, 0.9, 0.25)
    expect(f"With the features {table}, the result", got, right, evidence=world.evidence())
