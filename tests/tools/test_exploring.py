"""`solve`, `compare`, and their pictures."""

import json
import re
from io import StringIO
from math import sqrt

import numpy as np
import pytest
from PIL import Image
from rich.console import Console

import ai.reinforcement as rl
from ai.reinforcement.learners.description import all_learners

from .our_course import EXERCISES

QUICK = "--rounds", 20, "--seeds", 2


def start_value(ai_rl, *arguments):
    code, text = ai_rl("solve", *arguments)
    assert code == 0, text
    assert max(map(len, text.splitlines())) <= 80
    return float(text.split()[-1])


def test_each_way_to_name_a_problem(ai_rl, tmp_path):
    (tmp_path / "grid.txt").write_text("S" + "." * 38 + "G", encoding="utf-8")
    (tmp_path / "mine.py").write_text(
        "def bet(pay=2): return {0: {'a': {1: (1, pay)}}, 1: {}}", "utf-8"
    )
    assert start_value(ai_rl, "Tram", "--end", 8, "--fail-probability=0") == -4
    assert start_value(ai_rl, "grid.txt") == -39
    assert start_value(ai_rl, "mine.py:bet", "--pay", -7) == -7
    assert start_value(ai_rl, "lake", "--is-slippery", "No") == 1
    assert start_value(ai_rl, "CliffWalking-v1") == -13
    assert (
        start_value(ai_rl, "FrozenLake-v1", "--is-slippery", "false", "--discount", 0.5) == 0.5**5
    )


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("solve swmap", "Did you mean swamp?"),
        ("solve frozenlake-v1", "Did you mean FrozenLake-v1?"),
        ("solve tram --ned 4", "Its parameters are: start, end, fail_probability"),
        ("solve lake --is-slippery nope", "is_slippery must be yes or no"),
        ("compare tram --end 2", "the start 2 is terminal"),
        ("solve Blackjack-v1", "no table"),
        ("solve tram --plot tram.bmp", ".png, .svg, .pdf, .gif"),
        ("solve nowhere.py:x", "no file"),
        ("compare CartPole-v1", "continuous"),
        ("compare game -l qlerning", "Did you mean qlearning?"),
        ("compare game -l sarsa:n=2", "no setting 'n'"),
        ("compare game --learning-rate 7", "learning_rate"),
        ("figure clif", "Did you mean cliff?"),
    ],
)
def test_bad_input_gets_one_clear_error(ai_rl, command, words):
    code, text = ai_rl(*command.split())
    assert (code, words in text) == (2, True), text


GAMBLER = """
class Gambler:
    start, states = 2, range(5)

    def actions_from_state(self, capital):
        return set(range(1, min(capital, 4 - capital) + 1))

    def outcomes_from_state_and_action(self, capital, stake):
        return {capital + stake: (0.4, capital + stake == 4), capital - stake: (0.6, 0)}
"""


def test_a_class_with_a_start_and_no_starts(ai_rl, tmp_path):
    (tmp_path / "own.py").write_text(GAMBLER, encoding="utf-8")
    assert ai_rl("solve", "own.py:Gambler")[1].endswith("Value of the start 2: 0.4\n")
    text = ai_rl("compare", "own.py:Gambler", "-l", "qlearning", *QUICK)[1]
    assert ("from the start 2 " in text, "the best is 0.4\n" in text) == (True, True)


@pytest.mark.parametrize("command", ["solve", "compare"])
@pytest.mark.parametrize("slip", ["1 / 0", "int('x')", "{}[capital]"])
def test_an_exception_in_a_method_is_placed(ai_rl, tmp_path, command, slip):
    (tmp_path / "own.py").write_text(GAMBLER.replace("4 - capital", slip), encoding="utf-8")
    code, text = ai_rl(command, "own.py:Gambler")
    assert (code, text.startswith("error: own.py, line 6: ")) == (2, True), text


def test_a_pocket_with_no_way_out_is_marked(ai_rl, tmp_path):
    (tmp_path / "pocket.txt").write_text("S..G\n####\n..#.", encoding="utf-8")
    assert start_value(ai_rl, "pocket.txt", "--plot", "a.png") == -3
    assert "no way out from (2, 0), (2, 1)" in ai_rl("solve", "pocket.txt")[1]
    states = json.loads(ai_rl("solve", "pocket.txt", "--json")[1])["states"]
    assert [state["value"] for state in states] == [-3, -2, -1, 0, None, None, 0]
    (tmp_path / "pocket.txt").write_text("S.#G", encoding="utf-8")
    assert ai_rl("solve", "pocket.txt")[0] == 2


def test_numpy_integers_are_numbers_in_json():
    one, two = np.arange(1, 3)
    mdp = rl.MDPFromMapping({one: {two: {(one, two): (1, 1)}, (1, 2): {one: (1, -1)}}, (1, 2): {}})
    states = rl.solution_as_json(rl.value_iteration(mdp))["states"]
    assert json.dumps([[state["state"], state["action"]] for state in states]) == (
        "[[1, 2], [[1, 2], null]]"
    )
    comparison = rl.compare(mdp, "sarsa", rounds=2, seeds=np.arange(2))
    assert json.dumps(rl.comparison_as_json(comparison)["seeds"]) == "[0, 1]"


def test_no_seed_is_left_out_in_silence(capsys):
    comparison = rl.compare(rl.MDPSwampIsle(), "qlearning", rounds=1, seeds=4)
    performance = comparison.performances[0]
    performance.greedy_values, performance.arrives = [-24, -26, None, None], [1, 1, 0, 0]
    performance.arrival_chances = [1, 1, 0.9, 0.5]
    rl.show_comparison(comparison)
    assert re.search(r"-25 in 2, +85%\s+no limit in 2", capsys.readouterr().out)


def test_solve_begins_with_what_it_read(ai_rl, tmp_path):
    first = "Read 2 states, 2 actions, 1 terminal state ['out'] and the start 'in'."
    assert ai_rl("solve", "game")[1].splitlines()[0] == first
    (tmp_path / "a.py").write_text("pair = [[[1, 0], [0, 1]], [[0, 1], [0, 1]]], [1, 0]", "utf-8")
    assert "P[action][state][next_state]" in ai_rl("solve", "a.py:pair", "--discount", 0.5)[1]


def test_the_cliff_shows_that_sarsa_earns_more_while_it_learns(ai_rl):
    learners = "-l", "qlearning_with_update", "-l", "sarsa_with_update"
    lines = ai_rl("compare", "cliff", *learners, "--rounds", 200, "--seeds", 2)[1].splitlines()
    end = lines[1].index("return") + len("return")
    qlearning, sarsa = (float(line[:end].split()[-1]) for line in lines[3:5])
    assert qlearning < sarsa < -13


def test_ties_are_all_shown(ai_rl):
    assert ai_rl("solve", "swamp")[1].splitlines()[1].split() == ["S↓", "←", "~↓→", "~↓"]
    states = json.loads(ai_rl("solve", "swamp", "--json")[1])["states"]
    assert (states[2]["state"], states[2]["value"], states[2]["best_actions"]) == (
        [0, 2],
        -41,
        ["E", "S"],
    )


def test_a_terminal_without_unicode_gets_ascii_arrows(python):
    result = python("-m", "ai.reinforcement", "solve", "swamp", PYTHONIOENCODING="ascii")
    assert result.stdout.splitlines()[1].split() == ["Sv", "<", "~v>", "~v"]


def test_names_stay_text():
    mdp, screen = rl.MDPFromMapping({"[red]\x1b$x^$": {"[b]": {0: (1, 1)}}, 0: {}}), StringIO()
    solution = rl.value_iteration(mdp)
    rl.show_solution(mdp, solution, Console(file=screen))
    assert "[red]\\x1b$x^$" in screen.getvalue()
    rl.draw_solution(mdp, solution.qualities).draw_without_rendering()


def test_each_learner_is_measured_against_its_own_target():
    game = rl.MDPGame()
    comparison = rl.compare(game, sorted(all_learners()), rounds=30, seeds=[5])
    by_name = {performance.setting.learner: performance for performance in comparison.performances}
    # Q(stay) = 13/3 + 2/3 * V, where V is 10.75 at random, 13 at best, and 12.25 at epsilon 0.1.
    for name, stay in ("sarsa", 11.5), ("qlearning", 13), ("dyna_q", 13), ("expected_sarsa", 12.5):
        performance = by_name[name]
        gaps = performance.qualities["in", "stay"] - stay, performance.qualities["in", "quit"] - 10
        assert performance.errors[0, -1] == pytest.approx(sqrt((gaps[0] ** 2 + gaps[1] ** 2) / 2))
        assert performance.greedy_values == [
            pytest.approx(13 if gaps[0] + stay > gaps[1] + 10 else 10)
        ]
    model = rl.model_based_Monte_Carlo(
        rl.EnvironmentFromMDP(game, seed=5), "in", rl.RandomPolicy(seed=5), 30
    )
    gap = abs(model["in"]["stay"]["in"][0] - 2 / 3)
    assert by_name["model_based_Monte_Carlo"].errors[0, -1] == pytest.approx(gap * sqrt(2 / 3))


def test_one_over_n_circles_on_the_swamp_isle_and_a_note_says_why(ai_rl):
    _, text = ai_rl("compare", "swamp", "--learning-rate", "1/N", "--learning-rate", 0.5, *QUICK)
    stalled, fixed = (line for line in text.splitlines() if line.startswith("qlearning"))
    assert (stalled.split()[-3:], fixed.split()[-2:]) == (["no", "limit", "0%"], ["-24", "100%"])
    assert "from the start (0, 0) and every state met" in text
    assert "* qlearning_with_update (step 1/N): no bug" in text


def test_a_note_says_why_a_greedy_policy_dawdles_on_the_lake():
    comparison = rl.compare(rl.load_problem("lake"), "qlearning_with_update", rounds=500, seeds=1)
    assert comparison.performances[0].arrival_chances == [0]
    assert any("--discount 0.99" in note for note in comparison.notes)


def test_a_live_environment_is_compared_by_its_returns(ai_rl):
    learners = json.loads(ai_rl("compare", "Blackjack-v1", "--json", *QUICK)[1])["learners"]
    assert (learners[0]["errors"], len(learners[0]["returns"])) == ([], 2)


def test_my_own_learners_stand_beside_the_librarys(ai_rl, tmp_path):
    ai_rl("init", ".", "--source", "x")
    (tmp_path / "exercises/sarsa.py").write_text(EXERCISES["sarsa"].correction, encoding="utf-8")
    (tmp_path / "exercises/qlearning.py").write_text("def qlearning(*_, **__): 1 / 0", "utf-8")
    learners = json.loads(ai_rl("compare", "game", "--mine", "--json", *QUICK)[1])["learners"]
    by_label = {learner["label"]: learner for learner in learners}
    assert by_label["sarsa (mine)"]["errors"][0][-1] == pytest.approx(
        by_label["sarsa"]["errors"][0][-1]
    )
    assert "ZeroDivisionError" in by_label["qlearning (mine)"]["failure"]


@pytest.mark.thorough
def test_several_cores_give_the_same_numbers():
    many = rl.compare(rl.MDPMagicTram(2, 13), ["sarsa"], rounds=1_000, seeds=10)
    one = rl.compare(rl.MDPMagicTram(2, 13), ["sarsa"], rounds=1_000, seeds=[9])
    assert many.performances[0].errors[9].tolist() == one.performances[0].errors[0].tolist()


def test_a_large_map_is_drawn_as_pixels():
    grid = rl.MDPGrid("\n".join(["S" + "." * 69, *["." * 70] * 68, "." * 69 + "G"]))
    values, qualities = rl.draw_solution(grid, rl.value_iteration(grid).qualities).axes
    assert [image.get_array().shape[0] for image in (values.images[1], qualities.images[1])] == [
        70,
        280,
    ]


def test_the_maps_show_each_number():
    world = rl.MDPFourByThree()
    qualities = rl.value_iteration(world).qualities
    _, (first, second) = rl.new_figure(1, 2)
    assert rl.plot_values(world, qualities, first) is first
    assert {"0.812", "0.388"} <= {text.get_text() for text in first.texts}
    assert (first.get_xlabel(), first.get_ylabel()) == ("column", "row")
    assert len(rl.plot_qualities(world, qualities, second).collections[1].get_paths()) == 9 * 4 + 2


@pytest.mark.parametrize(
    ("command", "start"),
    [
        ("solve tram --plot a.svg", b"<?xml"),
        ("compare game --plot a.PDF", b"%PDF"),
        ("compare 4x3 -l sarsa --maps a.png", b"\x89PNG"),
    ],
)
def test_pictures_are_written(ai_rl, tmp_path, command, start):
    assert ai_rl(*command.split(), *QUICK * command.startswith("compare"))[0] == 0
    assert (tmp_path / command.split()[-1]).read_bytes().startswith(start)


def test_values_spread_one_cell_a_sweep(ai_rl, tmp_path):
    stages = rl.qualities_by_sweep(rl.MDPGrid("cost = 0\nG = end 1\nS..G"), 0.5)
    assert [stage[(0, 0), "E"] for stage in stages.values()] == [0, 0, 0.25, 0.25]
    for command in "solve tram --end 4", "compare game --rounds 3 --seeds 1":
        assert ai_rl(*command.split(), "--plot", "a.gif")[0] == 0
        with Image.open(tmp_path / "a.gif") as animation:
            assert animation.n_frames >= 3


def test_solve_writes_transitions_and_draws_a_state_diagram(ai_rl, tmp_path):
    assert ai_rl("solve", "game", "--csv", "dice.csv")[0] == 0
    assert "Value of the start 'in': 13" in ai_rl("solve", "dice.csv")[1]
    assert ai_rl("solve", "dice.csv", "--csv", "dice.csv")[0] == 2
    game = rl.MDPGame()
    diagram = rl.draw_solution(game, rl.value_iteration(game).qualities).axes[0]
    assert {"V = 13", "do stay", "quit: +10"} <= {text.get_text() for text in diagram.texts}


def test_compare_tells_the_steps_that_each_learner_needs(ai_rl):
    options = "--learning-rate", "1/N", "--learning-rate", 0.2, "--rounds", 600, "--seeds", 1
    lagging, arriving = ai_rl("compare", "swamp", "--until", 1, *options)[1].splitlines()[-3:-1]
    assert ("0 of 1" in lagging, "the learner lags" in lagging, "1 of 1" in arriving) == (True,) * 3
