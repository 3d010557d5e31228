"""The one loop over rounds, episodes and steps. It runs as it is in plain Python and compiled."""

from collections.abc import MutableSequence, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ai.reinforcement.decay import Decay
from ai.reinforcement.engine.agent import Agent

NO_ACTION = -1
CUT_MESSAGE = (
    "an episode was cut before it ended, and Monte Carlo needs whole episodes. "
    "Remove max_steps or the environment's time limit, as in "
    "gymnasium.make(name, max_episode_steps=-1), or use a learner that bootstraps"
)


class CutEpisodeError(ValueError):
    """A Monte Carlo learner met an episode that stopped before an end state."""


class World(Protocol):
    """An environment and the policy that plays in it, with states and actions numbered."""

    @property
    def is_end(self) -> Sequence[bool]: ...

    def begin(self, start: int) -> tuple[int, int]:
        """The first state and action of a new episode."""

    def move(self, state: int, action: int) -> tuple[int, float]:
        """The next state and the reward."""

    def choose(self, state: int) -> int:
        """The action played next, or NO_ACTION if the environment cuts the episode here."""

    def imagine(self, state: int) -> int:
        """The action that would have been played, had the episode not been cut."""


@dataclass
class Rounds:
    """What the rounds play, and what is recorded of them."""

    starts: MutableSequence[int]
    is_new: MutableSequence[int]  # whether a state joins the starts when it is met
    max_steps: int
    epsilon: Decay
    sets_epsilon: bool
    nb_recorded: int  # how many episodes of each round count in `returns` and `lengths`
    weights: Sequence[float]  # of each of them
    returns: MutableSequence[float]
    lengths: MutableSequence[float]


class Cursor(NamedTuple):
    """Where a run stands, so that it can pause after any step."""

    nb_known: int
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
) -> tuple[int, int, int, int, int, int, int, float, int]:
    """Play and learn until `last_round` rounds or `last_step` steps are done. Neither is yet."""
    nb_known, round_, episode, nb_episodes, state, action, length, earned, steps = cursor
    looks_ahead, needs_whole_episodes = agent.looks_ahead, agent.needs_whole_episodes
    is_end, is_new, max_steps = world.is_end, rounds.is_new, rounds.max_steps
    for steps in range(cursor.steps + 1, last_step + 1):  # noqa: B007
        if length == 0:
            if episode == 0:
                nb_episodes = nb_known
                if rounds.sets_epsilon:
                    agent.policy.set_epsilon(rounds.epsilon.at(round_))
            state, action = world.begin(rounds.starts[episode])

        next_state, reward = world.move(state, action)
        length += 1
        earned += reward
        ended = is_end[next_state]
        if not ended and is_new[next_state]:
            is_new[next_state] = False
            rounds.starts[nb_known] = next_state
            nb_known += 1

        if not looks_ahead:
            agent.learn(state, action, reward, next_state, 0)
        next_action = NO_ACTION if ended or length == max_steps else world.choose(next_state)
        if next_action != NO_ACTION:
            if looks_ahead:
                agent.learn(state, action, reward, next_state, next_action)
            state, action = next_state, next_action
            continue

        # The episode is over: it has ended, or it is cut.
        if needs_whole_episodes and not ended:
            raise CutEpisodeError(CUT_MESSAGE)
        last_action = 0
        if looks_ahead:
            last_action = 0 if ended else world.imagine(next_state)
            agent.learn(state, action, reward, next_state, last_action)
        agent.finish_episode(next_state, last_action)
        if episode < rounds.nb_recorded:
            rounds.returns[round_] += rounds.weights[episode] * earned
            rounds.lengths[round_] += rounds.weights[episode] * length
        episode, length, earned = episode + 1, 0, 0.0
        if episode == nb_episodes:
            round_, episode = round_ + 1, 0
            if round_ == last_round:
                break
    # Not a Cursor: making one runs Python code, in which Ctrl-C would crash the compiled form.
    return nb_known, round_, episode, nb_episodes, state, action, length, earned, steps
