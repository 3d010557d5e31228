"""The benchmark's problems, as mappings whose states and actions are numbered from 0."""

import gymnasium
import numpy as np
from gymnasium.envs.toy_text.frozen_lake import generate_random_map

import ai.reinforcement as rl
from ai.reinforcement.mdp_types import merge_outcomes


def mapping_of(mdp):
    """The start becomes state 0."""
    numbers = {state: n for n, state in enumerate(dict.fromkeys([mdp.start, *mdp.states]))}
    return {
        number: {
            index: {
                numbers[to]: outcome
                for to, outcome in mdp.outcomes_from_state_and_action(state, action).items()
            }
            for index, action in enumerate(sorted(mdp.actions_from_state(state)))
        }
        for state, number in numbers.items()
    }


def from_gymnasium(name, **settings):
    return mapping_of(rl.MDPFromGymnasium(gymnasium.make(name, **settings)))


def wired(mapping):
    """For a peer that has no episodes: whatever led to an end state leads to the start."""
    return {
        state: {
            action: merge_outcomes((to if mapping[to] else 0, *rest) for to, rest in row.items())
            for action, row in choices.items()
        }
        or {0: {0: (1.0, 0.0)}}
        for state, choices in mapping.items()
    }


def lake(side):
    return from_gymnasium("FrozenLake-v1", desc=generate_random_map(side, p=0.9, seed=0))


def cost_drawing(side, slip):
    cells = "S" + "." * (side * side - 2) + "G"
    rows = (cells[first : first + side] for first in range(0, side * side, side))
    return f"edges = bump\nslip = {slip}\n" + "\n".join(rows)


def cost_grid(side, slip):
    return mapping_of(rl.MDPGrid(cost_drawing(side, slip)))


def random_mdp(nb_states, nb_actions, nb_outcomes):
    rng = np.random.default_rng(0)

    def outcomes():
        targets, reward = rng.choice(nb_states, nb_outcomes, replace=False).tolist(), rng.random()
        shares = rng.dirichlet(np.ones(nb_outcomes)).tolist()
        return {to: (share, reward) for to, share in zip(targets, shares, strict=True)}

    return {s: {action: outcomes() for action in range(nb_actions)} for s in range(nb_states)}


def random_cost_grid(side, setting):
    """Far from the goal, many states would sooner circle among cheap cells than go there."""
    rng = np.random.default_rng(0)
    cells = "S" + "".join(rng.choice(list("123456789"), side * side - 2)) + "G"
    rows = [cells[first : first + side] for first in range(0, side * side, side)]
    costs = [f"{cost} = cost {cost}" for cost in range(1, 10)]
    return mapping_of(rl.MDPGrid("\n".join(["edges = bump", setting, *costs, *rows])))


def chain(nb_states):
    """A slippery corridor, which any state may leave at a price."""
    end = nb_states - 1
    return {
        state: {
            0: {max(state - 1, 0): (1.0, -1.0)},
            1: {state + 1: (0.8, -1.0), max(state - 1, 0): (0.2, -1.0)},
            2: {end: (1.0, -2.0 * end)},
        }
        for state in range(end)
    } | {end: {}}


def slippery_box(nb_states, nb_axes):
    """Each move costs 1, and goes any way one time in five. The goal is the far corner."""
    side = round(nb_states ** (1 / nb_axes))
    strides, end = [side**axis for axis in range(nb_axes)], side**nb_axes - 1

    def choices(state):
        near = [
            state + step * stride * (0 <= state // stride % side + step < side)
            for stride in strides
            for step in (-1, 1)
        ]
        slips = [(to, 0.2 / len(near), -1.0) for to in near]
        return {way: merge_outcomes([(to, 0.8, -1.0), *slips]) for way, to in enumerate(near)}

    return {state: choices(state) for state in range(end)} | {end: {}}


def random_graph(nb_states):
    """Random links and costs, and a single end state."""
    return {
        state: {
            action: {to: (share, reward - 1.1) for to, (share, reward) in outcomes.items()}
            for action, outcomes in choices.items()
        }
        for state, choices in random_mdp(nb_states, 4, 3).items()
    } | {nb_states - 1: {}}
