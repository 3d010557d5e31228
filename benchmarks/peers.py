"""Each function prepares a peer, and returns what is timed."""

import sys
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import mdp as mdplib
import numpy as np
import table_rl
from bettermdptools.algorithms.rl import RL
from quantecon.markov import DiscreteDP
from scipy.sparse import csr_matrix

DISCOUNT, STEP_SIZE, EPSILON = 0.95, 0.1, 0.1


def mdplib_learner(mapping, method="QLearning"):
    """A function of the number of steps, which gives the value of each state."""
    lines = [
        f"{state},{action},{to},{probability!r},{reward!r}\n"
        for state, choices in mapping.items()
        for action, outcomes in choices.items()
        for to, (probability, reward) in outcomes.items()
    ]
    actions = list(range(max(map(len, mapping.values()))))
    with TemporaryDirectory() as folder:
        path = Path(folder, "transitions.csv")
        path.write_text("header\n" + "".join(lines), encoding="utf-8")
        problem = mdplib.MDP(list(mapping), actions, None, None, False, str(path))
    learn = getattr(problem, method)
    return lambda steps: learn(DISCOUNT, EPSILON, STEP_SIZE, 0, max_iter=steps, verbose=False).value


def msdm_learner(mapping, method="QLearning"):
    """A function of the number of episodes, which gives the steps and the value of the start."""
    # The package's own __init__ imports PyTorch, for other algorithms.
    sys.modules.setdefault("msdm.algorithms", module_from_spec(find_spec("msdm.algorithms")))
    from msdm.algorithms import tdlearning
    from msdm.core.distributions import DictDistribution
    from msdm.core.mdp import QuickTabularMDP

    class Counter(tdlearning.TDLearningEventListener):
        def __init__(self):
            self.steps = 0

        def end_of_timestep(self, _):
            self.steps += 1

        def end_of_episode(self, _):
            pass

        def results(self):
            return self.steps

    laws = {
        (state, action): DictDistribution({to: p for to, (p, _) in outcomes.items()})
        for state, choices in mapping.items()
        for action, outcomes in choices.items()
    }
    actions = tuple(mapping[0])
    problem = QuickTabularMDP(
        next_state_dist=lambda state, action: laws[state, action],
        reward=lambda state, action, to: mapping[state][action][to][1],
        actions=lambda _: actions,
        initial_state_dist=DictDistribution({0: 1}),
        is_absorbing=lambda state: not mapping[state],
        discount_rate=DISCOUNT,
    )

    def learn(episodes):
        settings = {"seed": 0, "event_listener_class": Counter}
        result = getattr(tdlearning, method)(episodes, STEP_SIZE, EPSILON, **settings).train_on(
            problem
        )
        return result.event_listener_results, max(result.q_values[0].values())

    return learn


def table_rl_qlearning(env, episodes):
    """The value of the start, after that many live episodes."""
    nb_states, nb_actions = env.observation_space.n, env.action_space.n
    steps = table_rl.step_size_schedulers.ConstantStepSize(STEP_SIZE)
    explorer = table_rl.explorers.ConstantEpsilonGreedy(EPSILON, nb_actions)
    agent = table_rl.learners.QLearning(nb_states, nb_actions, steps, explorer, DISCOUNT)
    for _ in range(episodes):
        (state, _), over = env.reset(), False
        while not over:
            state, reward, terminated, truncated, _ = env.step(agent.act(state, True))
            agent.observe(state, reward, terminated, truncated, training_mode=True)
            over = terminated or truncated
    return agent.q[0].max()


def bettermdptools_qlearning(env, episodes):
    settings = {"gamma": DISCOUNT, "init_alpha": STEP_SIZE, "n_episodes": episodes}
    return RL(env).q_learning(**settings)[0][0].max()


def quantecon_problem(mapping, discount):
    """An end state stays put for nothing."""
    states, actions, rewards, shares, targets, firsts = [], [], [], [], [], [0]
    for state, choices in mapping.items():
        for action, outcomes in (choices or {0: {state: (1.0, 0.0)}}).items():
            states.append(state)
            actions.append(action)
            rewards.append(sum(p * reward for p, reward in outcomes.values()))
            shares += [p for p, _ in outcomes.values()]
            targets += outcomes
            firsts.append(len(targets))
    transitions = csr_matrix((shares, targets, firsts), (len(states), len(mapping)))
    return DiscreteDP(np.array(rewards), transitions, discount, states, actions)
