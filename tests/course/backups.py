"""The answers to the BACKUPS of `planning_cases.py`, written out by hand."""


def by_hand(gamma, outcomes, values):
    pb, rb = outcomes["b"]
    if "c" not in outcomes:
        return pb * (rb + gamma * values["b"])
    pc, rc = outcomes["c"]
    return pb * (rb + gamma * values["b"]) + pc * (rc + gamma * values["c"])
