"""The rounds of a run, which can pause after any step for Ctrl-C and the progress bar."""

from collections.abc import MutableSequence, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ai.reinforcement.decay import Decay
from ai.reinforcement.engine.agent import Agent
from ai.reinforcement.engine.episode import play_episode
from ai.reinforcement.engine.world import NO_ACTION, Starts, World


@dataclass
class Rounds:
    """What the rounds play, and what is recorded of them."""

    starts: Starts
    max_steps: int
    epsilon: Decay
    sets_epsilon: bool
    nb_recorded: int  # how many episodes of each round count in `returns` and `lengths`
    weights: Sequence[float]  # of each of them
    returns: MutableSequence[float]
    lengths: MutableSequence[float]


class Cursor(NamedTuple):
    """Where a run stands."""

    round: int = 0
    episode: int = 0  # within the round
    nb_episodes: int = 0
    state: int = 0
    action: int = 0
    length: int = 0  # of the episode so far
    earned: float = 0.0
    steps: int = 0


def advance(
    world: World, agent: Agent, rounds: Rounds, cursor: Cursor, last_round: int, last_step: int
) -> tuple[int, int, int, int, int, int, float, int]:
    """Play and learn until `last_round` rounds or `last_step` steps are done."""
    round_, episode, nb_episodes, state, action, length, earned, steps = cursor
    starts = rounds.starts
    while round_ < last_round and steps < last_step:
        if length == 0:
            if episode == 0:
                nb_episodes = starts.count[0]
                if rounds.sets_epsilon:
                    agent.policy.set_epsilon(rounds.epsilon.at(round_))
            state, action = world.begin(starts.states[episode])
        room, cut = last_step - steps, rounds.max_steps - length
        state, action, played, earned = play_episode(
            world, agent, starts, state, action, room, cut, earned
        )
        length, steps = length + played, steps + played
        if action == NO_ACTION:
            if episode < rounds.nb_recorded:
                rounds.returns[round_] += rounds.weights[episode] * earned
                rounds.lengths[round_] += rounds.weights[episode] * length
            episode, length, earned = episode + 1, 0, 0.0
            if episode == nb_episodes:
                round_, episode = round_ + 1, 0
    # Not a Cursor: making one runs Python code, in which Ctrl-C would crash the compiled form.
    return round_, episode, nb_episodes, state, action, length, earned, steps
