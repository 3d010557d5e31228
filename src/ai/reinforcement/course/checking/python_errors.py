"""Recognise the commonest Python errors that students make with the course's types.

Each table is keyed by the code of its advice in `testing/messages.toml`.
"""

import re

from ai.reinforcement.testing.messages import message

# Each pattern is searched in Python's text of the error, followed by the line that raised it.
RAISED = {
    "outcome-is-not-a-class": r"tuple expected at most 1 argument|tuple\(\) takes no keyword",
    "outcome-has-no-fields": "'tuple' object has no attribute '(reward|next_state)'",
    "actions-are-a-set": (
        "'(frozen)?set' object (is not subscriptable"
        "|has no attribute '(index|append|pop|add|remove|discard)')"
        "|Population must be a sequence|a must be (a sequence|1-dimensional)"
    ),
    "episode-is-a-generator": (
        "'generator' (object )?(is not (subscriptable|reversible)|has no len)"
    ),
    "frame-has-four-fields": (
        r"'Frame' object|can't set attribute|values to unpack.*\n.*(yield_frame|frame|episode)"
    ),
    "step-gives-five-things": r"values to unpack.*\n.*\.step\(",
    "reset-gives-a-pair": r"unhashable type: 'dict'.*\n.*(metrics|policy)",
    "outcomes-are-a-dict": (
        r"(cannot unpack non-iterable|values to unpack).*\n.*(outcomes|\.items\(\))"
    ),
    "key-is-not-hashable": "unhashable type",
    "changed-while-looping": "(changed size|mutated) during iteration",
    "nothing-to-choose-from": r"(max|min)\(\).*empty|argmax of an empty",
    "states-is-not-a-method": r"'list' object is not callable.*\n.*states\(",
    "method-not-called": "'method' object is not|type 'method'",
    "defaultdict-takes-a-type": "first argument must be callable",
    "function-not-called": (
        "'(type|function)' (and|object is not (subscriptable|iterable))|and '(type|function)'"
    ),
    "metric-fields": "'StateActionNextStateMetric'",
    "policy-methods": r"'(Recording|Counted|Symbolic|Watchful|Replay)\w*Policy' object",
    "environment-methods": r"'(Recording|Counted|Symbolic|Watchful|Replay)\w*Environment' object",
    "mdp-methods": r"'(Recording|Counted|Symbolic|Watchful|Replay)\w*MDP' object",
    "counts-do-not-add-up": "ProbabilitiesError",
    "power-operator": r"operand type\(s\) for \^",
    "state-not-mapped": r"KeyError.*\n.*policy_mapping\[\w+\](?! *=[^=])",
    "key-is-missing": "KeyError",
    "division-by-zero": "ZeroDivisionError",
    "states-not-sortable": "'<' not supported|'>' not supported",
}

# These bugs raise no error on their own line. The first pattern finds the line. The line alone may
# be harmless, so the second must be found in the failure's kind, its code or Python's error.
SILENT = {
    "empty-set-comparison": (
        r"actions\w*(\([^()]*\))? *([!=]= *(\{\}|\[\]|\(\)))"
        r"|actions_from_state\([^()]*\) *([!=]=|is|is not) *None",
        "is_end_state|ValueError|IndexError|endless loop",
    ),
    "reset-gives-a-pair": (r"^\s*\w+ *= *\w+\.reset\([^()]*\)\s*$", "'prob'|unhashable"),
    "choices-gives-a-list": (
        r"(return|=) *(\w+\.)?choices\([^\[]*\)\s*$",
        "wrong-type|unpack|unhashable type: 'list'",
    ),
    "generator-used-twice": (
        r"\w *= *[\w.]+\.yield_frame_in_episode\(|\[.* in episode\]",
        "missing-q-value",
    ),
    "fromkeys-shares-one-object": (
        r"fromkeys\(.*, *(\{\}|\[.*\]|(?!float|int)\w+\(\w*\))\)",
        "wrong answer",
    ),
    "mutable-default": (r"def .*= *(\{\}|\[\]|set\(\)|\w*dict\(\w*\)) *[,)]", "wrong answer"),
    "reversed-plus-equals": (r"[\w\]] =\+ ", "wrong answer"),
}


def advice_on(error: str, source: str) -> str:
    for code, pattern in RAISED.items():
        if re.search(pattern, f"{error}\n{source}"):
            return message(code)
    return ""


def suspect_line(lines: list[str], symptoms: str) -> tuple[int, str] | None:
    """Return the number of the first line with a known silent bug, and the advice on it."""
    for number, line in enumerate(lines, start=1):
        for code, (pattern, symptom) in SILENT.items():
            if re.search(pattern, line.partition("#")[0]) and re.search(symptom, symptoms):
                return number, message(code)
    return None
