"""Cases that nobody has seen: grading draws them with a secret seed, one for the whole class."""

from random import Random
from typing import Any

from ai.reinforcement.mdp_types import MDPMapping
from ai.reinforcement.testing.context import current_test
from ai.reinforcement.testing.counted_mdp import CountedMDP
from ai.reinforcement.testing.recording import Case


def dice() -> Random:
    """Return the generator of this test. Outside grading, its seed is 0."""
    return current_test().generator


def fresh_case(**settings: Any) -> Case:
    """Four states that offer one to three actions each. A move may lead back, or on to the end."""
    draw, states = dice(), ["a", "b", "c", "d", "end"]
    moves = {
        state: {
            action: [
                (draw.choice(places), draw.randint(-36, 36) / 4)
                for places in (states[index + 1 : index + 3], states, states[index + 1 :])
            ]
            for action in draw.sample("xyz", draw.randint(1, 3))
        }
        for index, state in enumerate(states[:-1])
    }
    return Case(moves, rounds=3, discount=draw.randint(50, 95) / 100, **settings)


def fresh_mdp() -> MDPMapping:
    return CountedMDP(fresh_case().mdp()).mapping
