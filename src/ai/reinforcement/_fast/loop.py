"""The loop of `learners/training.py` again, on numbers, and able to pause after any step.

It runs as it is, both in plain Python and compiled. A test checks that the two loops agree.
"""

from bisect import bisect
from collections.abc import MutableSequence, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ai.reinforcement._fast.world import NumberedWorld
from ai.reinforcement.learners.agent import Agent
from ai.reinforcement.learners.errors import TRUNCATED, CutEpisodeError
from ai.reinforcement.learners.options import Decay

NO_ACTION = -1


@dataclass
class Starts:
    """The states that each round plays from."""

    states: MutableSequence[int]
    count: MutableSequence[int]  # of one item, because it changes
    is_new: MutableSequence[int]  # whether a state joins them when it is met

    def add(self, state: int) -> None:
        self.is_new[state] = False
        self.states[self.count[0]] = state
        self.count[0] += 1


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
    world: NumberedWorld,
    agent: Agent,
    rounds: Rounds,
    cursor: Cursor,
    last_round: int,
    last_step: int,
) -> tuple[int, int, int, int, int, int, float, int]:
    """Play and learn until `last_round` rounds or `last_step` steps are done."""
    round_, episode, nb_episodes, state, action, length, earned, steps = cursor
    starts = rounds.starts
    while round_ < last_round and steps < last_step:
        if length == 0:
            if episode == 0:
                nb_episodes = starts.count[0]
                if rounds.sets_epsilon:
                    world.policy.epsilons[0] = rounds.epsilon.at(round_)
            state = starts.states[episode]
            action = world.choose(state)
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


def play_episode(
    world: NumberedWorld,
    agent: Agent,
    starts: Starts,
    state: int,
    action: int,
    nb_steps: int,
    cut: int,
    earned: float,
) -> tuple[int, int, int, float]:
    """Play `action` in `state`, and go on for `nb_steps` at most. Step number `cut` is the last.

    Return the state, its action (NO_ACTION if it is over), the steps, and all that is earned.
    """
    is_end, is_new, uses_next_action = world.is_end, starts.is_new, agent.uses_next_action
    first_pair, first_outcome, last_outcome = (
        world.first_pair,
        world.first_outcome,
        world.last_outcome,
    )
    thresholds, next_states, rewards = world.thresholds, world.next_states, world.rewards
    draws, is_counting = world.draws, world.is_counting
    for step in range(1, nb_steps + 1):
        pair = first_pair[state] + action
        outcome, last = first_outcome[pair], last_outcome[pair]
        if outcome != last:
            outcome = bisect(thresholds, next(draws), outcome, last)
        if is_counting:
            world.seen[outcome] += 1
        next_state, reward = next_states[outcome], rewards[outcome]
        earned += reward
        has_ended = is_end[next_state]
        if not has_ended and is_new[next_state]:
            starts.add(next_state)

        if not uses_next_action:
            agent.learn(state, action, reward, next_state, 0)
        if has_ended or step == cut:
            break
        next_action = world.choose(next_state)
        if uses_next_action:
            agent.learn(state, action, reward, next_state, next_action)
        state, action = next_state, next_action
    else:
        return state, action, nb_steps, earned

    if not has_ended and agent.needs_whole_episodes:
        raise CutEpisodeError(TRUNCATED)
    next_action = world.choose(next_state) if uses_next_action and not has_ended else 0
    if uses_next_action:
        agent.learn(state, action, reward, next_state, next_action)
    agent.finish_episode(next_state, next_action)
    return next_state, NO_ACTION, step, earned
