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
        has_ended = is_end[next_state]
        if not has_ended and is_new[next_state]:
            starts.add(next_state)

        if not looks_ahead:  # as Q-learning: learn, then choose
            agent.learn(state, action, reward, next_state, 0)
        next_action = NO_ACTION if has_ended or step == cut else world.choose(next_state)
        if next_action == NO_ACTION:
            break
        if looks_ahead:  # as SARSA: choose, then learn
            agent.learn(state, action, reward, next_state, next_action)
        state, action = next_state, next_action
    else:
        return state, action, nb_steps, earned

    # A cut is no end, so the last target still looks ahead.
    if not has_ended and agent.needs_whole_episodes:
        raise CutEpisodeError(CUT_MESSAGE)
    next_action = world.imagine(next_state) if looks_ahead and not has_ended else 0
    if looks_ahead:
        agent.learn(state, action, reward, next_state, next_action)
    agent.finish_episode(next_state, next_action)
    return next_state, NO_ACTION, step, earned
