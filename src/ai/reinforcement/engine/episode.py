"""One episode, as the textbook has it. It runs as it is in plain Python and compiled."""

from ai.reinforcement.engine.agent import Agent
from ai.reinforcement.engine.world import CUT_MESSAGE, NO_ACTION, CutEpisodeError, Starts, World


def play_episode(
    world: World,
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
    is_end, is_new, looks_ahead = world.is_end, starts.is_new, agent.looks_ahead
    for step in range(1, nb_steps + 1):
        next_state, reward = world.move(state, action)
        earned += reward
        if not is_end[next_state] and is_new[next_state]:
            starts.add(next_state)

        if not looks_ahead:  # as Q-learning: learn, then choose
            agent.learn(state, action, reward, next_state, 0)
        next_action = NO_ACTION if is_end[next_state] or step == cut else world.choose(next_state)
        if next_action == NO_ACTION:
            finish(world, agent, state, action, reward, next_state)
            return next_state, NO_ACTION, step, earned
        if looks_ahead:  # as SARSA: choose, then learn
            agent.learn(state, action, reward, next_state, next_action)
        state, action = next_state, next_action
    return state, action, nb_steps, earned


def finish(world: World, agent: Agent, state: int, action: int, reward: float, last: int) -> None:
    """The episode has ended, or it is cut. A cut is no end, so the target still looks ahead."""
    is_cut, last_action = not world.is_end[last], 0
    if is_cut and agent.needs_whole_episodes:
        raise CutEpisodeError(CUT_MESSAGE)
    if agent.looks_ahead:
        last_action = world.imagine(last) if is_cut else 0
        agent.learn(state, action, reward, last, last_action)
    agent.finish_episode(last, last_action)
