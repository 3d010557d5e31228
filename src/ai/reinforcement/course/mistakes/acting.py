"""Known mistakes in environments, policies and play."""

from ai.reinforcement.course.mistakes.mistake import Mistake

YIELD = "yield Frame(state, action, reward, next_state)"
DRAW = "next_state, reward = self.outcome_from_state_and_action(state, action)"
EXPLORES = "if others and random.random() < self.epsilon:"
OVER = "float(reward), terminated or truncated"

MISTAKES = [
    Mistake(
        "outcomes are drawn uniformly",
        "environment",
        "Outcomes are not equally likely. The draw must weigh each by its probability.",
        {", weights=choice.transitions": ""},
    ),
    Mistake(
        "the fields of an outcome are swapped",
        "environment",
        "An outcome is where the move leads, and then what it pays.",
        {"append((next_state, reward))": "append((reward, next_state))"},
        {"transitions)[0]": "transitions)[0][::-1]"},
    ),
    Mistake(
        "the state is not advanced",
        "environment",
        "After a frame, the episode must go on from the state that it has just reached.",
        {"            state = next_state\n": ""},
    ),
    Mistake(
        "the last frame is dropped",
        "environment",
        "The move into the end state is a frame like any other, and often pays the most.",
        {YIELD: f"if self.is_end_state(next_state): return\n            {YIELD}"},
    ),
    Mistake(
        "the fields of a frame are swapped",
        "environment",
        "A frame reads in the order of events: state, action, reward, next state. Mind that an "
        "outcome has the next state first.",
        {YIELD: "yield Frame(state, action, next_state, reward)"},
        {YIELD: "yield Frame(next_state, action, reward, state)"},
        {YIELD: "yield Frame(action, state, reward, next_state)"},
    ),
    Mistake(
        "the frame is made after the state has moved on",
        "environment",
        "A frame's state is the one in which its action was chosen, not the one that it led to.",
        {YIELD: "yield Frame(next_state, action, reward, next_state)"},
    ),
    Mistake(
        "the episode bypasses outcome_from_state_and_action",
        "environment",
        "An episode must get each outcome from that method. A subclass overrides it to replace "
        "the dice, and that is how every learner is tested.",
        {DRAW: DRAW.replace("self.", "EnvironmentFromMDP.").replace("(state", "(self, state")},
    ),
    Mistake(
        "the episode is built whole before its first frame",
        "environment",
        "Hand out each frame as soon as it is played. A learner changes the policy between two "
        "frames, and the rest of the episode must feel it.",
        {
            "        while not self.is_end": "        frames = []\n        while not self.is_end",
            YIELD: "frames.append(Frame(state, action, reward, next_state))",
            "state = next_state\n": "state = next_state\n        yield from frames\n",
        },
    ),
    Mistake(
        "epsilon is shared among all the actions",
        "epsilon_greedy",
        "That is Sutton and Barto's convention, and a fine one, but this course uses another: "
        "exploring never picks the mapped action, whose probability is exactly 1 - epsilon.",
        {"random.choice(others)": "random.choice(list(actions))"},
    ),
    Mistake(
        "epsilon is the chance to exploit",
        "epsilon_greedy",
        "Epsilon is the chance to explore: at 0, the mapped action is always played.",
        {EXPLORES: EXPLORES.replace("<", ">=")},
    ),
    Mistake(
        "action 0 is taken for 'not mapped'",
        "epsilon_greedy",
        "0 and '' are actions like any other, though Python finds them false. Ask whether the "
        "state is in the mapping, not whether its action is true.",
        {"if state not in self.policy_mapping:": "if not self.policy_mapping.get(state):"},
    ),
    Mistake(
        "a lone action leaves nothing to explore",
        "epsilon_greedy",
        "With one action, there is no other to draw or to share epsilon among: play it.",
        {EXPLORES: "if random.random() < self.epsilon / len(others) * len(others):"},
        {EXPLORES: "if random.random() < self.epsilon:"},
    ),
    Mistake(
        "the caller's mapping is shared",
        "epsilon_greedy",
        "Learners rewrite the policy's mapping. Unless the policy has its own copy, they also "
        "rewrite the caller's, and the next experiment begins where this one ended.",
        {"dict(policy_mapping)": "policy_mapping"},
    ),
    Mistake(
        "truncated is ignored",
        "frozen_lake",
        "Gymnasium ends an episode in two ways: terminated, or truncated when time runs out. "
        "Playing on after either is cheating on the time limit, and may never stop.",
        {OVER: "float(reward), terminated"},
    ),
    Mistake(
        "the score is divided inside its loop",
        "frozen_lake",
        "Dividing after each episode shrinks the early ones again and again. Add them all up, "
        "and divide once.",
        {"    return total / nb_episodes": "        total /= nb_episodes\n    return total"},
    ),
    Mistake(
        "each batch forgets the earlier counts",
        "frozen_lake",
        "One batch says little about the lake. The model must keep all that was seen.",
        {"        nb_batches += 1\n": "        nb_batches += 1\n        metrics.clear()\n"},
    ),
    Mistake(
        "action 0 is taken for 'not planned'",
        "frozen_lake",
        "0 is an action (left), though Python finds it false. Ask whether the state is mapped.",
        {"planned = state in policy_mapping": "planned = policy_mapping.get(state)"},
    ),
]
