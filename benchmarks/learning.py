"""The learners against their peers, in million steps a second."""

from contextlib import redirect_stderr
from functools import partial
from io import StringIO
from itertools import count

import gymnasium

import ai.reinforcement as rl
from ai.reinforcement.learners.description import all_learners

from . import peers, problems
from .peers import DISCOUNT, EPSILON, STEP_SIZE
from .timing import race, row, table

NAMES = ["FrozenLake-v1", "FrozenLake8x8-v1", "Taxi-v4"]
# mdplib lowers epsilon from 1 to its setting, so it explores far more than at a constant 0.1.
MDPLIB_MEAN_EPSILON = (1 + EPSILON) / 2


def ours(mapping, name="qlearning_with_update", epsilon=EPSILON, **options):
    """A function of the number of rounds, which gives the steps and the value of the start."""
    environment = rl.EnvironmentFromMDP(rl.MDPFromMapping(mapping), seed=0)
    environment.table.thresholds  # noqa: B018 (part of building the model)
    if name != "model_based_Monte_Carlo":
        options = {"discount": DISCOUNT, "learning_rate": STEP_SIZE, **options}

    def learn(rounds, **more):
        policy, history = rl.EpsilonGreedyPolicy({}, epsilon, seed=0), rl.History()
        settings = {"nb_episodes_per_state": rounds, "history": history, "starts": [0]}
        result = getattr(rl, name)(environment, 0, policy, **settings, **options, **more)
        return history.nb_steps, result

    return learn


def start_value(qualities):
    return max(qualities.get((0, action), float("-inf")) for action in range(500))


def against_mdplib(label, mapping, steps, epsilon=EPSILON, checked=True):
    mapping = problems.wired(mapping)
    peer, learn = peers.mdplib_learner(mapping), ours(mapping, epsilon=epsilon)
    (their_time, values), (our_time, (_, qualities)) = race(
        partial(peer, steps), partial(learn, 1, max_steps=steps), repeats=5
    )
    exact = rl.value_iteration(rl.MDPFromMapping(mapping), DISCOUNT).values[0]
    if checked:
        assert abs(start_value(qualities) - exact) < 0.3 * abs(exact), (label, exact)
    answers = f"{values[0]:.3g} / {start_value(qualities):.3g} / {exact:.3g}"
    row(
        label,
        f"{steps:,}",
        steps / their_time / 1e6,
        steps / our_time / 1e6,
        their_time / our_time,
        answers,
    )


def compiled():
    table(
        "Q-learning, compiled",
        "problem",
        "steps",
        "mdplib",
        "ours",
        "ratio",
        "V(start): mdplib / ours / exact",
    )
    tables = {name: problems.from_gymnasium(name) for name in NAMES}
    for name, mapping in tables.items():
        against_mdplib(name, mapping, 20_000_000)
    for name, mapping in tables.items():
        epsilon = MDPLIB_MEAN_EPSILON * (1 - 1 / len(mapping[0]))
        against_mdplib(f"{name}, exploring as much", mapping, 20_000_000, epsilon)
    for steps in 1_000, 100_000:
        against_mdplib(NAMES[0], tables[NAMES[0]], steps, checked=False)
    against_mdplib("500 actions a state", problems.random_mdp(20, 500, 3), 2_000_000)
    against_mdplib("500 outcomes a pair", problems.random_mdp(500, 2, 500), 5_000_000)
    against_mdplib("100,000 states", problems.random_mdp(100_000, 4, 3), 20_000_000, checked=False)


def plain():
    table("Without Numba", "problem", "learner", "msdm", "ours", "ratio", "V(start): msdm / ours")
    pairs = [(name, "qlearning_with_update", "QLearning") for name in NAMES] + [
        (NAMES[0], "sarsa_with_update", "SARSA"),
        (NAMES[0], "expected_sarsa", "ExpectedSARSA"),
        (NAMES[0], "double_qlearning", "DoubleQLearning"),
    ]
    for problem, name, method in pairs:
        mapping = problems.from_gymnasium(problem)
        peer, learn = peers.msdm_learner(mapping, method), ours(mapping, name, compiled=False)
        (their_time, (their_steps, value)), (our_time, (steps, qualities)) = race(
            partial(peer, 4_000), partial(learn, 4_000)
        )
        speeds = their_steps / their_time / 1e6, steps / our_time / 1e6
        row(
            problem,
            name,
            *speeds,
            speeds[1] / speeds[0],
            f"{value:.3g} / {start_value(qualities):.3g}",
        )


def every_learner():
    table("Every learner, on FrozenLake-v1 with episodes", "learner", "plain Python", "compiled")
    mapping = problems.from_gymnasium(NAMES[0])
    for name in sorted(all_learners()):
        slow, fast = (partial(ours(mapping, name, compiled=flag), 1_500) for flag in (False, True))
        assert slow() == fast(), name
        fast = partial(ours(mapping, name, compiled=True), 100_000)
        row(name, *(steps / time / 1e6 for time, (steps, _) in race(slow, fast)))


def tram():
    table("qlearning on the tram, at random", "how", "speed")
    mdp = rl.MDPMagicTram(2, 13)

    class Custom(rl.EnvironmentFromMDP):
        def outcome_from_state_and_action(self, state, action):
            return super().outcome_from_state_and_action(state, action)

    from corrections.environment import EnvironmentFromMDP as Straightforward
    from corrections.qlearning import qlearning as straightforward

    def run(learner, environment, **options):
        return learner(environment, 2, rl.RandomPolicy(seed=0), 1.0, 10_000, **options)

    history = rl.History()
    run(rl.qlearning, rl.EnvironmentFromMDP(mdp, seed=0), history=history)
    runners = {
        "the corrections": lambda: run(straightforward, Straightforward(mdp)),
        "a subclassed environment": lambda: run(rl.qlearning, Custom(mdp, seed=0)),
        "plain Python": lambda: run(
            rl.qlearning, rl.EnvironmentFromMDP(mdp, seed=0), compiled=False
        ),
        "compiled": lambda: run(rl.qlearning, rl.EnvironmentFromMDP(mdp, seed=0), compiled=True),
    }
    for how, (time, (qualities, _)) in zip(
        runners, race(*runners.values(), repeats=5), strict=True
    ):
        assert abs(qualities[6, "tram"] + 3.5) < 0.1
        row(how, history.nb_steps / time / 1e6)


class Counted(gymnasium.Wrapper):
    def __init__(self):
        super().__init__(gymnasium.make(NAMES[0]))
        self.steps = count()

    def step(self, action):
        next(self.steps)
        return self.env.step(action)


def live():
    table(
        "A custom environment: the live FrozenLake-v1",
        "library",
        "speed",
        "V(start), exactly 0.180",
    )

    def ours_live(env, episodes):
        environment, policy = (
            rl.EnvironmentFromGymnasium(env, seed=0),
            rl.EpsilonGreedyPolicy({}, EPSILON, seed=0),
        )
        return start_value(
            rl.qlearning_with_update(environment, 0, policy, DISCOUNT, episodes, STEP_SIZE)
        )

    def counted(learner):
        env = Counted()
        with redirect_stderr(StringIO()):
            value = learner(env, 3_000)
        return next(env.steps), float(value)

    learners = {
        "table-rl": peers.table_rl_qlearning,
        "bettermdptools": peers.bettermdptools_qlearning,
        "ours": ours_live,
    }
    results = race(*(partial(counted, learner) for learner in learners.values()), repeats=2)
    for name, (time, (steps, value)) in zip(learners, results, strict=True):
        row(name, steps / time / 1e6, value)


def main():
    for part in compiled, plain, every_learner, tram, live:
        part()
