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
