"""Whether `Precision` keeps its promise, and what it costs."""

from functools import partial
from statistics import median

import numpy as np

import ai.reinforcement as rl
from ai.reinforcement.experiments.exact_answers import ExactAnswers
from ai.reinforcement.experiments.trial import probabilities_of

from .timing import race, row, table

NB_SEEDS = 200
FINE_STEP = rl.Decay(1.0, 0.0, halfway=10)


def random_mdp(seed):
    """Eight states with three actions, each with three outcomes, of which some are rare."""
    draw = np.random.default_rng(seed)

    def outcomes(state):
        ahead = [*draw.choice(8, 2, replace=False).tolist(), "end"]
        chances = 0.9 * draw.dirichlet([0.5] * 3) + [0, 0, 0.1]
        return dict(zip(ahead, zip(chances, draw.normal(size=3), strict=True), strict=True))

    return rl.MDPFromMapping(
        {s: {a: outcomes(s) for a in range(3)} for s in range(8)} | {"end": {}}
    )


def near_ties(seed):
    """Ten actions in each of two states, all but equal, each a coin toss."""
    tosses = [{"b": (0.5 + a / 1000, 1), "end": (0.5 - a / 1000, 0)} for a in range(10)]
    lasts = [{"won": (0.5 + a / 1000, 1), "end": (0.5 - a / 1000, 0)} for a in range(10)]
    return rl.MDPFromMapping(
        {"a": dict(enumerate(tosses)), "b": dict(enumerate(lasts)), "won": {}, "end": {}}
    )


def rare_loss(probability):
    """Driving looks like -2 until its loss is met, and is worth -3. The safe action gives -1."""
    drive = {"home": (1 - probability, -2), "lost": (probability, -2 - 1 / probability)}
    mapping = {"a": {"safe": {"home": (1, -1)}, "drive": drive}, "home": {}, "lost": {}}
    return lambda seed: rl.MDPFromMapping(mapping)


def fixed(name, **parameters):
    problem = rl.load_problem(name, **parameters)
    return lambda seed: problem


CASES = [
    ("dice game", fixed("game"), "model_free_Monte_Carlo", 1.0, 0.3),
    ("dice game", fixed("game"), "sarsa", 1.0, 0.3),
    ("dice game", fixed("game"), "qlearning", 1.0, 0.5),
    ("tram", fixed("tram"), "model_based_Monte_Carlo", 1.0, 0.03),
    ("tram", fixed("tram"), "model_free_Monte_Carlo", 1.0, 0.2),
    ("tram", fixed("tram"), "qlearning", 1.0, 0.2),
    ("swamp isle", fixed("swamp"), "qlearning_with_update", 1.0, 0.5),
    ("swamp isle, fail 0.2", fixed("swamp", fail_probability=0.2), "expected_sarsa", 1.0, 3.0),
    ("frozen lake", fixed("lake"), "qlearning", 0.9, 0.05),
    ("random MDPs", random_mdp, "qlearning", 0.9, 0.15),
    ("random MDPs", random_mdp, "model_free_Monte_Carlo", 0.9, 0.15),
    ("random MDPs", random_mdp, "sarsa_with_update", 0.9, 0.3),
    ("near ties", near_ties, "qlearning", 1.0, 0.1),
    *(
        (f"a loss of probability {probability:g}", rare_loss(probability), learner, 1.0, 0.5)
        for probability in (0.01, 0.001, 0.0001)
        for learner in ("qlearning", "qlearning_with_update", "sarsa_with_update")
    ),
]


def learn(mdp, learner, discount, seed, rounds, **options):
    setting = rl.Setting(learner)
    policy = (
        rl.EpsilonGreedyPolicy({}, seed=seed)
        if setting.updates_policy
        else rl.RandomPolicy(seed=seed)
    )
    if setting.target == "epsilon-greedy":
        options["learning_rate"] = FINE_STEP
    if setting.target != "model":
        options["discount"] = discount
    environment = rl.EnvironmentFromMDP(mdp, seed=seed)
    result = setting.description.function(
        environment, mdp.start, policy, nb_episodes_per_state=rounds, compiled=True, **options
    )
    result = result[0] if isinstance(result, tuple) else result
    return probabilities_of(result) if setting.target == "model" else result


def promise():
    headers = "reached", "of those, within the error", "steps", "bound / true error"
    table(f"The promise, on {NB_SEEDS} seeds", "problem", "learner", "error", *headers)
    for name, make, learner, discount, error in CASES:
        runs, rounds = [], 20_000_000 if name.startswith("a loss") else 200_000
        for seed in range(NB_SEEDS):
            mdp, until = rl.tabulate(make(seed)), rl.Precision(error)
            estimate = learn(mdp, learner, discount, seed, rounds, until=until)
            exact = ExactAnswers(mdp, discount).of(rl.Setting(learner))
            worst = max(abs(estimate.get(key, 0) - right) for key, right in exact.items())
            runs += [(until, worst)] if until.reached else []
        kept = sum(worst <= error for _, worst in runs)
        steps = median([until.steps for until, _ in runs] or [0])
        ratio = median([until.bound / worst for until, worst in runs if worst] or [0.0])
        row(name, f"`{learner}`", error, len(runs), kept, f"{steps:,.0f}", f"{ratio:.1f}")


def cost():
    table(
        "The cost, when it is not reached", "problem", "steps", "without (ms)", "with (ms)", "ratio"
    )
    for name, rounds in ("tram", 10**4), ("tram", 10**6), ("lake", 10**5), ("Taxi-v4", 30):
        mdp, until = rl.tabulate(rl.load_problem(name)), rl.Precision(1e-9)
        run = partial(learn, mdp, "qlearning", 0.9, 0, rounds)
        (bare, _), (checked, _) = race(run, partial(run, until=until), repeats=5)
        row(name, f"{until.steps:,}", 1e3 * bare, 1e3 * checked, checked / bare)


def main():
    promise()
    cost()
