"""Known mistakes in planners."""

from ai.reinforcement.course.mistakes.mistake import Mistake

TERM = "total += probability * (reward + discount * values[next_state])"
VALUE = "max((qualities[state, action] for action in actions), default=0.0)"
STOP = "if change < tolerance:"
BETTER = "qualities[state, action] > qualities[state, mapping[state]] + 1e-12"

MISTAKES = [
    Mistake(
        "the reward accumulates across outcomes",
        "value_iteration",
        "Only one outcome happens. Each is weighed with its own reward, and not with those of the "
        "outcomes listed before it.",
        {
            "total = 0.0": "total = paid = 0.0",
            TERM: f"paid += reward; {TERM.replace('reward', 'paid')}",
        },
    ),
    Mistake(
        "the rewards are not weighed",
        "value_iteration",
        "The probability weighs all that an outcome brings: its reward as well as its value.",
        {TERM: "total += reward + probability * discount * values[next_state]"},
    ),
    Mistake(
        "only the last outcome counts",
        "value_iteration",
        "A quality is a sum over all the outcomes. Each term must be added, not stored in place "
        "of the one before.",
        {TERM: TERM.replace("+=", "=")},
    ),
    Mistake(
        "the discount is missing",
        "value_iteration",
        "The next state's value comes one step later, so it counts for gamma times its worth. "
        "That holds in every call of the backup.",
        {TERM: TERM.replace("discount * ", "")},
        {"values, state, action, discount)": "values, state, action, 1)"},
        {"state, a, discount)": "state, a, 1)"},
        {"greedy_policy(mdp, values, discount))": "greedy_policy(mdp, values, 1))"},
    ),
    Mistake(
        "the reward is discounted in the backup",
        "value_iteration",
        "The move's own reward counts in full. Only the next state's value is discounted.",
        {TERM: "total += probability * discount * (reward + values[next_state])"},
    ),
    Mistake(
        "the maximum starts at 0",
        "value_iteration",
        "When every action costs, the best one is still negative. Only an end state is worth 0 "
        "for free.",
        {VALUE: "max([0.0, *(qualities[state, action] for action in actions)])"},
        {"if row:": "if row and max(row.values()) > 0:"},
    ),
    Mistake(
        "the maximum is taken over an end state's actions",
        "value_iteration",
        "An end state has no action, so there is no best one. Its value is 0, and the policy "
        "leaves it out.",
        {", default=0.0)\n            change": ")\n            change"},
        {"if row:": "if True:"},
    ),
    Mistake(
        "the stop test never fires at discount 1",
        "value_iteration",
        "A threshold that holds (1 - gamma) is 0 at discount 1, and no change is below 0. Compare "
        "the largest change with the tolerance itself.",
        {STOP: "if change * discount < tolerance * (1 - discount):"},
    ),
    Mistake(
        "falling values are not seen as changing",
        "value_iteration",
        "Where moves cost, values go down. The stop test needs the size of a change, not its sign.",
        {"abs(value - values[state])": "value - values[state]"},
    ),
    Mistake(
        "the policy is improved only once",
        "policy_iteration",
        "A better policy has new values, which may reveal further improvements. Evaluate it "
        "again, until no action changes.",
        {
            "        if stable:\n": "        evaluation = evaluate_policy("
            "mdp, PolicyFromMapping(mapping), discount)\n"
            "        qualities = evaluation.qualities\n        if True:\n"
        },
    ),
    Mistake(
        "ties keep the policy changing",
        "policy_iteration",
        "Moving to an action that is merely as good is no improvement, and can go on for ever. "
        "Change only for one that is strictly better.",
        {BETTER: f"action != mapping[state] and {BETTER.replace('+ 1e', '- 1e')}"},
    ),
    Mistake(
        "the discount is not passed to the evaluation",
        "policy_iteration",
        "A policy's worth depends on the discount, which is 1 unless you say otherwise.",
        {"(mapping), discount)\n        qualities": "(mapping))\n        qualities"},
    ),
]
