"""A wrong solution is shown its own formula, its own control flow, and a small case."""

from math import inf

import numpy as np
import pytest

from ai.reinforcement.course.checking.wording import report_text
from ai.reinforcement.course.mistakes import edited
from ai.reinforcement.testing import Wrong, expect

from .our_course import EXERCISES, says

TARGET = "target = reward + discount * next_quality"
BACKUP = "probability * (reward + discount * values[next_state])"
REMAP = "mapping[state] = max(actions, key=lambda candidate: qualities[state, candidate])"


@pytest.fixture
def check(checker, tmp_path):
    """Check the correction with these edits."""

    def run(name, *edits):
        source = edited(EXERCISES[name].correction, edits)
        (tmp_path / f"{name}.py").write_text(source, encoding="utf-8")
        return checker.check(name, tmp_path)

    return run


def marked(text, marks):
    return "".join(letter for letter, mark in zip(text, marks, strict=False) if mark == "^")


@pytest.mark.parametrize(
    ("name", "edit", "yours", "marks"),
    [
        (
            "sarsa",
            (TARGET, "target = reward + discount - next_quality"),
            "Q(a, go) + 1/2 * (r + gamma - Q(b, go) - Q(a, go))",
            ("-", "*"),
        ),
        (
            "qlearning_with_update",
            (TARGET, "target = reward + discount * discount * next_quality"),
            "Q(a, go) + alpha * (r + gamma * gamma * Q(b, go) - Q(a, go))",
            ("gamma*", ""),
        ),
        (
            "value_iteration",
            (BACKUP, "probability * (reward - discount * values[next_state])"),
            "p(b) * (r(b) - gamma * V(b))",
            ("-", "+"),
        ),
        (
            "value_iteration",
            ("values, state, action, discount)", "values, state, action, discount**3)"),
            "p(b) * (r(b) + gamma ** 3 * V(b))",
            ("3", "1"),
        ),
        (
            "model_based_monte_carlo",
            ("metric.reward_sum / metric.counter", "metric.reward_sum * metric.counter"),
            "reward_sum(in, stay, in) * count(in, stay, in)",
            ("*", "/"),
        ),
    ],
)
def test_their_own_formula(check, name, edit, yours, marks):
    report = check(name, edit)
    formula = report.failures[0].formula
    assert formula.yours.startswith(f"{yours} = ")
    assert marks == (
        marked(formula.yours, formula.your_marks),
        marked(formula.right, formula.right_marks),
    )
    assert [quote.file for quote in formula.quotes] == [f"{name}.py"]
    assert any(edit[1] in line.source for line in report.failures[0].lines)
    assert len(report_text(report).splitlines()) <= 28


def test_numpy_hides_the_formula_and_the_lines_are_shown_with_their_values(check):
    report = check(
        "qlearning",
        (TARGET, "target = float(reward + discount * np.argmax([next_quality]))"),
        ("(target - qualities[state, action])", "(target - float(qualities[state, action]))"),
        ("from collections", "import numpy as np\nfrom collections"),
    )
    (failure,) = report.failures
    assert failure.formula is None
    values = "target = 1, reward = 1, discount = 1, next_quality = 2"
    assert any(values in line.note for line in failure.lines)


@pytest.mark.parametrize(
    ("name", "edit", "code", "fields"),
    [
        (
            "value_iteration",
            ("if change < tolerance:", "if change < 2:"),
            "stopped-while-values-move",
            {"turn": 1, "state": "'b'", "change": 1},
        ),
        (
            "value_iteration",
            ("if change < tolerance:", "if change < 0:"),
            "values-settled",
            {"turn": 2},
        ),
        (
            "policy_iteration",
            ("if stable:", "if not stable:"),
            "policy-settled",
            {"turn": 1},
        ),
    ],
)
def test_their_own_control_flow(check, name, edit, code, fields):
    assert says(check(name, edit), code, **fields)


def test_a_mapping_that_is_not_greedy(check):
    report = check("qlearning_with_update", (REMAP, REMAP.replace("max", "min")))
    assert report.code.startswith("mapping-not-greedy")
    assert "{'y': 3, 'z': 0}" in report.failures[0].message


def test_a_case_that_is_large_is_shrunk(check):
    report = check("sarsa", (TARGET, "target = int(reward) + discount * next_quality"))
    assert report.failures[0].test == "a larger problem"
    assert sum(map(len, report.failures[0].evidence.episodes)) <= 3


def test_an_odd_state_is_called_odd(check):
    report = check(
        "sarsa",
        (
            "if held is not None:\n                learn",
            "if held and held.state:\n                learn",
        ),
    )
    assert says(report, "false-name", kind="state", names=0)


@pytest.mark.parametrize(
    "draw",
    ["random.random()", "random.Random().random()", "np.random.rand()", "DICE.random()"],
)
def test_code_that_draws_gets_the_same_text_each_time(check, draw):
    edits = [
        (TARGET, f"{TARGET} + ({draw} > 0.9)"),
        ("from collections", "import random, numpy as np\nfrom collections"),
        ("def sarsa(", "DICE = np.random.default_rng()\ndef sarsa("),
    ]
    first, again = check("sarsa", *edits), check("sarsa", *edits)
    assert (first.passed, first) == (False, again)


@pytest.mark.parametrize(
    ("name", "edit", "code"),
    [
        (
            "qlearning",
            (
                "max(tried, key=lambda candidate: qualities[state, candidate])",
                "max((qualities[state, a], a) for a in tried)[1]",
            ),
            "compares-actions",
        ),
        (
            "qlearning_with_update",
            ("1 / counts[state, action] if learning_rate is None else ", ""),
            "fixed-step-size",
        ),
        (
            "sarsa_with_update",
            ("1 / counts[state, action] if", "0.2 if"),
            "fixed-step-size",
        ),
        ("sarsa", (TARGET, f"breakpoint(); {TARGET}"), "breakpoint-skipped"),
    ],
)
def test_a_remark_costs_nothing(check, name, edit, code):
    report = check(name, edit)
    assert (report.score, report.remark_codes) == (1, [code])


def test_an_experiment_that_returns_figures_earns_nothing(check):
    figures = "{(3, 'tram'): -7.98 + seed}"
    fake = f"return TramResult(0.2, *[{figures}] * 3, {{6: 'tram'}}, *[{figures}] * 2)"
    report = check("magic_tram", ("environment: ", f"{fake}; environment: "))
    assert (report.score, report.code) == (0, "learner-not-called")


def test_an_experiment_may_call_the_students_own_learner(check):
    assert check("sarsa").passed
    assert check("magic_tram", ("\nTRAM =", "from exercises.sarsa import sarsa\nTRAM =")).passed


def test_half_finished_work(checker, tmp_path):
    stub = EXERCISES["environment"].statement.stub
    head = "-> bool:\n        "
    source = stub.replace(f"{head}raise", f"{head}return not self.mdp.actions_from_state(state) #")
    (tmp_path / "environment.py").write_text(source, encoding="utf-8")
    report = checker.check("environment", tmp_path)
    assert (report.kind, report.functions["is_end_state"]) == ("under way", "passes")
    assert report.functions["format_outcomes_for_choice"] == "to write"


@pytest.mark.parametrize(
    ("name", "edit", "code"),
    [
        (
            "environment",
            ("not self.actions_from_state(state)", "self.actions_from_state(state) == {}"),
            "empty-set-comparison",
        ),
        (
            "environment",
            ("((next_state, reward))", "(Outcome(next_state, reward))"),
            "outcome-is-not-a-class",
        ),
        (
            "frozen_lake",
            ("state, _ = env.reset()\n    for", "state = env.reset()\n    for"),
            "reset-gives-a-pair",
        ),
        ("epsilon_greedy", ("list(actions)", "actions"), "actions-are-a-set"),
        (
            "model_free_monte_carlo",
            ("reversed(frames)", "reversed(episode)"),
            "episode-is-a-generator",
        ),
        pytest.param(
            "sarsa",
            (
                "HINTS = [",
                "from ai.reinforcement import EnvironmentFromMDP, MDPGame, RandomPolicy\n"
                "sarsa(EnvironmentFromMDP(MDPGame()), 'in', RandomPolicy(), 1, 10**9)\nHINTS = [",
            ),
            "called-at-import",
            marks=pytest.mark.thorough,
        ),
    ],
)
def test_a_python_error_gets_a_plain_sentence(check, name, edit, code):
    report = check(name, edit)
    assert (report.failures[0].advice_code, says(report, code)) == (code, True)


def test_a_right_comparison_with_an_empty_list_is_not_blamed(check):
    harmless = "actions = [1]\n        assert actions != []\n        target = reward + next_quality"
    (failure,) = check("sarsa", (TARGET, harmless)).failures
    assert (failure.code, failure.advice) == ("wrong-q-value", "")


def test_expect_compares_infinities_and_arrays():
    expect("V", -inf, -inf)
    expect("Q", np.eye(2), np.eye(2) + 1e-12)
    for got, right in (inf, -inf), (np.ones(2), np.ones((2, 1))), (np.ones(1), 1):
        with pytest.raises(Wrong):
            expect("V", got, right)


def test_expect_never_shows_two_equal_texts():
    with pytest.raises(Wrong, match=r"(?s)1 at \[30\].*1.0000001"):
        expect("V", [0] * 30 + [1.0000001], [0] * 30 + [1])
