"""Planning in exact fractions, for mappings whose states are 0 to n, of which n is the end."""

from fractions import Fraction


def values_of(mapping, policy, discount):
    """`policy` gives each state the probability of each action. It must reach the end."""
    end = len(mapping) - 1
    rows = []
    for state in range(end):
        row = {state: Fraction(1), "reward": 0}
        for action, share in policy[state].items():
            for to, (probability, reward) in mapping[state][action].items():
                row["reward"] += share * probability * reward
                if to != end:
                    row[to] = row.get(to, 0) - share * discount * probability
        for earlier in range(state):
            if factor := row.pop(earlier, 0):
                for column, number in rows[earlier].items():
                    row[column] = row.get(column, 0) - factor * number
        pivot = row.pop(state)
        rows.append({column: number / pivot for column, number in row.items()})
    values = {end: 0}
    for state in reversed(range(end)):
        reward = rows[state].pop("reward")
        values[state] = reward - sum(number * values[to] for to, number in rows[state].items())
    return values


def optimal_values(mapping, discount, policy_mapping):
    """Policy iteration. Where it begins makes no difference to where it ends."""
    while True:
        policy = {state: {action: 1} for state, action in policy_mapping.items()}
        values = values_of(mapping, policy, discount)
        better = {
            state: action
            for state, choices in mapping.items()
            for action, outcomes in choices.items()
            if sum(p * (r + discount * values[to]) for to, (p, r) in outcomes.items())
            > values[state]
        }
        if not better:
            return values
        policy_mapping = policy_mapping | better
