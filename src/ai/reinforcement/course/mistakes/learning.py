"""Known mistakes in learners."""

from ai.reinforcement.course.mistakes.mistake import Mistake

SARSAS = "sarsa sarsa_with_update n_step_sarsa"
QLEARNERS = "qlearning qlearning_with_update"
STEERERS = "qlearning_with_update sarsa_with_update expected_sarsa n_step_sarsa"
BOOTSTRAPPERS = f"sarsa qlearning {STEERERS}"
QUALITY_LEARNERS = f"model_free_monte_carlo {BOOTSTRAPPERS}"

COUNT = "counts[state, action] += 1"
STEP_SIZE = "step_size = 1 / counts[state, action]"
UPDATE = "+= step_size * (target - qualities[state, action])"
TARGET = "target = reward + discount * next_quality"
N_STEP_TARGET = "target = frame.reward + discount * target"
EPISODES = "for start in list(known):"
PLAYED = "qualities[frame.state, frame.action]"
OFFERED = "environment.actions_from_state(frame.state)"
BEST = "max((qualities[next_state, a] for a in next_actions), default=0.0)"
MEAN = "probability(next_state, a) * qualities[next_state, a] for a in next_actions"
RETURN = "utility = reward + discount * utility"
STORE = "returns[state, action] = utility"
REWARD = "reward = metric.reward_sum / metric.counter"
MAPPING = "mapping = policy.policy_mapping\n"
FRAMES = "in environment.yield_frame_in_episode(start, policy):"
ASKED = "qualities[next_state, policy.action_from_state(next_state, next_actions)]"

MISTAKES = [
    Mistake(
        "too few episodes are played",
        f"model_based_monte_carlo {QUALITY_LEARNERS}",
        "nb_episodes_per_state is a number of rounds, and each round plays at least one episode.",
        {"range(nb_episodes_per_state)": "range(1)"},
    ),
    Mistake(
        "counts are divided by the visits of the state",
        "model_based_monte_carlo",
        "A probability is conditional on the action too: divide by how often the pair was tried. "
        "The outcomes of each action then sum to 1.",
        {
            "/ counter_state_action[state, action]": "/ sum("
            "n for (s, _), n in counter_state_action.items() if s == state)"
        },
    ),
    Mistake(
        "rewards are summed",
        "model_based_monte_carlo",
        "The model gives the reward of one move: the mean of those seen, not their total.",
        {REWARD: "reward = metric.reward_sum"},
    ),
    Mistake(
        "rewards are divided by the count of the pair",
        "model_based_monte_carlo",
        "The sum holds only the rewards of the moves to that next state, so its mean is over "
        "those moves, and not over all the tries of the action.",
        {REWARD: "reward = metric.reward_sum / counter_state_action[state, action]"},
    ),
    Mistake(
        "only the latest reward is kept",
        "model_based_monte_carlo",
        "The same move may pay differently each time. Each reward must be added to the sum.",
        {".reward_sum += reward": ".reward_sum = reward"},
    ),
    Mistake(
        "end states are left out of the model",
        "model_based_monte_carlo",
        "Every state met belongs to the MDP. An end state is one that maps to no action.",
        {"    return mapping\n": "    return {s: row for s, row in mapping.items() if row}\n"},
    ),
    Mistake(
        "the discount is not used",
        "model_free_monte_carlo",
        "A reward that comes k steps later counts for gamma^k of its amount.",
        {RETURN: "utility = reward + utility"},
    ),
    Mistake(
        "the immediate reward is discounted too",
        QUALITY_LEARNERS,
        "The frame's own reward counts in full. Only what comes after it is discounted.",
        {RETURN: "utility = discount * (reward + utility)"},
        {TARGET: "target = discount * (reward + next_quality)"},
        {N_STEP_TARGET: "target = discount * (frame.reward + target)"},
    ),
    Mistake(
        "the last visit is used",
        "model_free_monte_carlo",
        "When a pair comes back within an episode, the return that counts is that of its first "
        "visit. Walking backwards, that is the one that you meet last.",
        {STORE: "returns.setdefault((state, action), utility)"},
    ),
    Mistake(
        "every visit is used",
        "model_free_monte_carlo",
        "Every-visit Monte Carlo exists too, but this exercise asks for first-visit: each episode "
        "gives a pair one return at most.",
        {
            STORE: "returns[state, action, len(returns)] = utility",
            "for (state, action), target in": "for (state, action, _), target in",
        },
    ),
    Mistake(
        "only the first pair of the episode is updated",
        "model_free_monte_carlo",
        "Every pair that is played is followed by a return of its own, and learns from it.",
        {STORE: "returns = {(state, action): utility}"},
    ),
    Mistake(
        "returns are added up forwards",
        "model_free_monte_carlo",
        "A return is made of the rewards that follow a frame, not of those that came before it.",
        {"in reversed(frames):": "in frames:"},
        {
            "in reversed(frames):": "in frames:",
            STORE: "returns.setdefault((state, action), utility)",
        },
    ),
    Mistake(
        "the step size is off by one",
        QUALITY_LEARNERS,
        "N counts this update too: the first target is taken whole, and the second by half.",
        {STEP_SIZE: "step_size = 1 / (counts[state, action] + 1)"},
        {STEP_SIZE: "step_size = 1 / max(counts[state, action] - 1, 1)"},
    ),
    Mistake(
        "the estimate is overwritten",
        QUALITY_LEARNERS,
        "One target is one noisy sample. The quality moves only part of the way towards it, and "
        "so remembers the earlier ones.",
        {UPDATE: "= target"},
    ),
    Mistake(
        "one counter serves all the pairs",
        QUALITY_LEARNERS,
        "Each (state, action) has its own N. Otherwise a pair that is met late hardly learns.",
        {COUNT: f"{COUNT}; counts[None] += 1", STEP_SIZE: "step_size = 1 / counts[None]"},
        *(
            {
                COUNT: "counts[None] += 1",
                STEP_SIZE: "step_size = 1 / counts[None]",
                "in returns.items():": f"in sorted(returns.items(), key=lambda item: {sign}"
                "[frame[:2] for frame in frames].index(item[0])):",
            }
            for sign in "+-"  # with a shared counter, the order of the updates shows
        ),
    ),
    Mistake(
        "the actions of a state share one counter",
        QUALITY_LEARNERS,
        "N counts the updates of the pair, not the visits of its state.",
        {
            COUNT: f"{COUNT}; counts[state, ...] += 1",
            STEP_SIZE: "step_size = 1 / counts[state, ...]",
        },
    ),
    Mistake(
        "the counts restart with each episode",
        BOOTSTRAPPERS,
        "N counts all the updates of the pair since the beginning. If it restarts, each episode "
        "wipes out what the earlier ones taught.",
        {EPISODES: f"{EPISODES}\n            counts.clear()"},
    ),
    Mistake(
        "the old estimate is not subtracted",
        QUALITY_LEARNERS,
        "The step is a share of the error, which is the target minus the present quality.",
        {UPDATE: "+= step_size * target"},
    ),
    Mistake(
        "the step size and its complement are swapped",
        QUALITY_LEARNERS,
        "The step size is the weight of the new target. The rest is the weight of the old quality.",
        {UPDATE: "+= (1 - step_size) * (target - qualities[state, action])"},
        {" is None else learning_rate": " is None else 1 - learning_rate"},
    ),
    Mistake(
        "learning_rate is ignored",
        STEERERS,
        "The step size is 1/N only when learning_rate is None.",
        {" if learning_rate is None else learning_rate": ""},
    ),
    Mistake(
        "the reward is missing from the target",
        BOOTSTRAPPERS,
        "A target is what this move paid, plus what the rest is thought to be worth.",
        {TARGET: "target = discount * next_quality"},
        {N_STEP_TARGET: "target = discount * target"},
    ),
    Mistake(
        "the discount is missing from the target",
        BOOTSTRAPPERS,
        "What follows comes one step later, so it counts for gamma times its worth.",
        {TARGET: "target = reward + next_quality"},
        {N_STEP_TARGET: "target = frame.reward + target"},
    ),
    Mistake(
        "the target takes the maximum",
        f"{SARSAS} expected_sarsa",
        "That is Q-learning. SARSA and its kin learn what the policy really earns, poor choices "
        "included, so they look at what it plays next and not at what it should.",
        {PLAYED: f"max(qualities[frame.state, a] for a in {OFFERED})"},
        {MEAN: f"[{BEST}]"},
    ),
    Mistake(
        "the next action is drawn a second time",
        SARSAS,
        "Asking the policy again may give another action than the one that the episode plays. "
        "The target uses the one really played, which is in the next frame.",
        {PLAYED: f"qualities[frame.state, policy.action_from_state(frame.state, {OFFERED})]"},
    ),
    Mistake(
        "the target reuses the present action",
        "sarsa sarsa_with_update",
        "The target looks at the next state together with the next action, not with this one.",
        {PLAYED: "qualities[frame.state, held.action]"},
    ),
    Mistake(
        "the last frame is never learned",
        "sarsa sarsa_with_update",
        "The last frame has no successor, but it has a reward. An end state is worth 0.",
        {"learn(held, 0.0)": "pass"},
    ),
    Mistake(
        "a frame is carried over to the next episode",
        "sarsa sarsa_with_update",
        "An episode ends at its end state. The next episode does not follow from it.",
        {
            "    for _ in range(": "    held = None\n    for _ in range(",
            "held = None  # the frame": "pass  # the frame",
            "learn(held, 0.0)": "pass",
        },
    ),
    Mistake(
        "the target follows the action played",
        f"{QLEARNERS} expected_sarsa",
        "That is SARSA. Here the target does not depend on the action that happens to come next.",
        {
            f"for frame {FRAMES}": f"episode = list({FRAMES[3:-1]})\n"
            "            for frame, then in zip(episode, [*episode[1:], None]):",
            TARGET: "target = reward + discount * (qualities[then[:2]] if then else 0)",
        },
        {TARGET: f"target = reward + discount * ({ASKED} if next_actions else 0)"},
    ),
    Mistake(
        "the maximum starts at 0, or takes in actions that the next state does not offer",
        QLEARNERS,
        "The maximum is over the next state's own actions: all of them, and nothing else. If they "
        "are all bad, the best of them is still negative.",
        {BEST: "max([0.0, *(qualities[next_state, a] for a in next_actions)])"},
        {"actions_from_state(next_state)": "actions_from_state(state)"},
        {
            "environment.actions_from_state(next_state)": "{a for s in environment.mdp.states"
            " for a in environment.actions_from_state(s)}"
        },
    ),
    Mistake(
        "untried actions are left out of the maximum",
        QLEARNERS,
        "Qualities start at 0, so an action that is offered but not yet tried counts as 0.",
        {"for a in next_actions)": "for a in next_actions if (next_state, a) in counts)"},
    ),
    Mistake(
        "the maximum is taken in the present state",
        QLEARNERS,
        "The target looks ahead: it takes the best action of the state that the move led to.",
        {
            BEST: "max(qualities[state, a] for a in environment.actions_from_state(state))"
            " if next_actions else 0"
        },
    ),
    Mistake(
        "the policy's mapping is never rewritten",
        STEERERS,
        "The policy reads its own policy_mapping. Writing to a copy, or not at all, leaves it "
        "playing as it did at first.",
        {MAPPING: "mapping = dict(policy.policy_mapping)\n"},
    ),
    Mistake(
        "the policy's mapping is replaced",
        STEERERS,
        "Change the entries of the dict that is there: its holder never sees a new one.",
        {MAPPING: "mapping = policy.policy_mapping = dict(policy.policy_mapping)\n"},
    ),
    Mistake(
        "the policy improves too late",
        STEERERS,
        "The episode under way must already follow each update. Learn each frame as it comes, "
        "and rewrite the mapping at once: a list of frames is played before any is learned.",
        {FRAMES: f"in list({FRAMES[3:-1]}):"},
    ),
    Mistake(
        "the mapped states are not played from",
        STEERERS,
        "The states of the policy's mapping are known from the start, along with state_.",
        {"[state_, *mapping]": "[state_]"},
    ),
    Mistake(
        "the next actions are averaged evenly",
        "expected_sarsa",
        "Weigh each action by how often the policy plays it: the mapped one most of all.",
        {"if state not in mapping or nb_actions == 1:": "if True:"},
    ),
    Mistake(
        "the mean shares epsilon among all the actions",
        "expected_sarsa",
        "That is Sutton and Barto's convention. In this course the mapped action has exactly "
        "1 - epsilon, and only the others share epsilon.",
        {"= policy.epsilon\n": "= policy.epsilon * (nb_actions - 1) / nb_actions\n"},
    ),
    Mistake(
        "the probabilities do not sum to 1",
        "expected_sarsa",
        "Epsilon is divided among the other actions, which are one fewer than all of them, and a "
        "lone action has probability 1.",
        {"epsilon / (nb_actions - 1)": "epsilon / nb_actions"},
        {"epsilon / (nb_actions - 1)": "epsilon"},
        {" or nb_actions == 1:": ":"},
    ),
    Mistake(
        "the window is off by one",
        "n_step_sarsa",
        "The target holds exactly n rewards, the frame's own included, before it trusts a quality.",
        {"len(waiting) == n:": "len(waiting) == n + 1:"},
        {"len(waiting) == n:": "len(waiting) == max(n - 1, 1):"},
    ),
    Mistake(
        "the last frames are never learned",
        "n_step_sarsa",
        "When the episode ends, up to n frames are still waiting. Each has a shorter target.",
        {"while waiting:": "if waiting:"},
        {"while waiting:": "if len(waiting) == n:"},
        {"while waiting:": "if False:"},
    ),
    Mistake(
        "the estimate is discounted only once",
        "n_step_sarsa",
        "The quality that closes the target lies n steps ahead, so it counts for gamma^n.",
        {"target = next_quality": "target = next_quality / discount ** (len(waiting) - 1)"},
    ),
    Mistake(
        "the target does not bootstrap",
        "n_step_sarsa",
        "After n rewards the episode usually goes on. The quality of the pair played then stands "
        "for all the rest.",
        {"target = next_quality": "target = 0.0"},
    ),
]
