"""`solve`, `compare`, and their pictures."""

import json
from io import StringIO
from math import sqrt

import pytest
from PIL import Image
from rich.console import Console

import ai.reinforcement as rl
from ai.reinforcement.course.catalogue import EXERCISES
from ai.reinforcement.experiments.settings import TARGETS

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


def test_ties_are_all_shown(ai_rl):
    assert ai_rl("solve", "swamp")[1].splitlines()[0].split() == ["S↓", "←", "~↓→", "~↓"]
    states = json.loads(ai_rl("solve", "swamp", "--json")[1])["states"]
    assert (states[2]["state"], states[2]["value"], states[2]["best_actions"]) == (
        [0, 2],
        -41,
        ["E", "S"],
    )


def test_a_terminal_without_unicode_gets_ascii_arrows(python):
    result = python("-m", "ai.reinforcement", "solve", "swamp", PYTHONIOENCODING="ascii")
    assert result.stdout.split()[:4] == ["Sv", "<", "~v>", "~v"]


def test_names_stay_text():
    mdp, screen = rl.MDPFromMapping({"[red]\x1b$x^$": {"[b]": {0: (1, 1)}}, 0: {}}), StringIO()
    solution = rl.value_iteration(mdp)
    rl.show_solution(mdp, solution, Console(file=screen))
    assert "[red]\\x1b$x^$" in screen.getvalue()
    rl.draw_solution(mdp, solution.qualities).draw_without_rendering()


def test_each_learner_is_measured_against_its_own_target():
    game = rl.MDPGame()
    comparison = rl.compare(game, TARGETS, rounds=30, seeds=[5])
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


def test_one_over_n_never_arrives_on_the_swamp_isle(ai_rl):
    _, text = ai_rl("compare", "swamp", "--learning-rate", "1/N", "--learning-rate", 0.5, *QUICK)
    stalled, fixed = (line for line in text.splitlines() if line.startswith("qlearning"))
    assert (stalled.endswith("never arrives"), fixed.endswith("-24")) == (True, True)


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
