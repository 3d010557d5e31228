"""Games, their recordings, and a student's own learner in them."""

import io
import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import ai.reinforcement as rl
from ai.reinforcement.course.checking.limits import watchdog
from ai.reinforcement.course.checking.own_learners import OwnLearner
from ai.reinforcement.course.player.view import View
from ai.reinforcement.learners.description import all_learners

from .our_course import EXERCISES, ROOT

ISLE = rl.MDPSwampIsle(0.1)
OWN = [name for name in all_learners() if name.lower() in EXERCISES]


def own(name, source, folder):
    exercise = EXERCISES[name.lower()]
    (folder / exercise.file_name).write_text(source, encoding="utf-8")
    return rl.Setting(name, function=OwnLearner(name, exercise, folder, watchdog, seed=0))


def notes_of(recording):
    return [note for moment in recording.moments for note in moment.notes]


@pytest.fixture
def piped(ai_rl, monkeypatch):
    def run(text, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO(text))
        return ai_rl("play", *arguments)

    return run


def test_a_pipe_plays_and_is_told_its_costliest_choice(piped):
    code, text = piped("\ufeffe\r\n\n DOWN\nS\nright\nE\n", "swamp")
    assert code == 0
    assert "Your return: -43, in 5 steps. The best expected return is -24." in text
    assert "S in state (0, 1), at step 2. It is worth 17 less than W." in text


def test_the_return_is_discounted_and_luck_is_named(piped):
    assert "Your return: -1.75," in piped("walk\n" * 3, "tram", "--end", 5, "--discount", 0.5)[1]
    assert "The difference is luck" in piped("stay\n" * 60, "game")[1]


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [
        ("E\nN\n", ["swamp"], "line 2: state (0, 1) offers E, S, W, and not 'N'"),
        ("", ["swamp", "--mine"], "--learner"),
        ("", ["swamp", "-l", "sarssa"], "Did you mean sarsa?"),
        ("", ["Blackjack-v1", "-l", "value_iteration"], "nothing to plan on"),
        ("", ["swamp", "--record", "sarsa.py"], ".json"),
    ],
)
def test_bad_input_names_its_cause(piped, text, arguments, cause):
    code, said = piped(text, *arguments)
    assert (code, cause in said) == (2, True), said


def test_the_json_holds_the_tables_over_time(piped):
    arguments = "cliff", "-l", "qlearning_with_update:learning_rate=0.5", "--json"
    data = json.loads(piped("E\nE\n", *arguments)[1])
    start = data["grid"]["states"][3][0]
    east = data["actions"][start].index("E")
    assert [moment["frame"] for moment in data["moments"]] == [[start, east, -100, start]] * 2
    assert [moment["changes"] for moment in data["moments"]] == [
        [[start, east, 0, -50]],
        [[start, east, -50, -75]],
    ]
    assert (data["exact"][start][east], data["waiting_in"]) == (-113, start)


@pytest.mark.parametrize("name", all_learners())
def test_a_recording_ends_with_the_table_that_the_learner_returns(name):
    mdp, setting = rl.MDPMagicTram(2, 13), rl.Setting(name)
    recording = rl.record(mdp, name, nb_steps=200, discount=0.9, seed=3)
    count = max(n for n, moment in enumerate(recording.moments, 1) if moment.is_last)
    policy = rl.EpsilonGreedyPolicy({}, seed=3)
    result = setting.description.function(
        rl.EnvironmentFromMDP(mdp, seed=3),
        2,
        policy,
        nb_episodes_per_state=recording.moments[count - 1].episode,
        starts=[2],
        **{} if setting.target == "model" else {"discount": 0.9},
    )
    if setting.target == "model":
        result = rl.value_iteration(rl.MDPFromMapping(result), 0.9).qualities
    qualities = result[0] if isinstance(result, tuple) else result
    assert recording.table(count) == pytest.approx(qualities)
    assert not any("rule gives" in note for note in notes_of(recording))


@pytest.mark.parametrize(
    ("name", "path"),
    [
        pytest.param(name, path, id=f"{name}-{path.stem}")
        for name in OWN
        for path in sorted((ROOT / "tests/right_solutions" / name.lower()).glob("*.py"))
    ],
)
def test_a_right_learner_in_any_style_is_shown_and_never_blamed(name, path, tmp_path):
    recording = rl.record(ISLE, own(name, path.read_text("utf-8"), tmp_path), nb_steps=150)
    assert (recording.failure, len(recording.moments)) == ("", 150)
    assert len(recording.table()) > 5
    assert not any("rule gives" in note for note in notes_of(recording))


@pytest.mark.parametrize(
    ("style", "is_hidden"), [("forward_by_hand", False), ("lists_of_returns", True)]
)
def test_a_table_that_cannot_be_seen_is_shown_round_by_round(style, is_hidden, tmp_path):
    path = ROOT / f"tests/right_solutions/model_free_monte_carlo/{style}.py"
    learner = own("model_free_Monte_Carlo", path.read_text("utf-8"), tmp_path)
    recording = rl.record(rl.MDPMagicTram(3, 6, 0), learner, moves=["tram", *["walk"] * 3])
    assert recording.table(1) == {(3, "tram"): -2}
    assert recording.table() == {(3, "tram"): -2, (3, "walk"): -3, (4, "walk"): -2, (5, "walk"): -1}
    assert ("round by round" in "".join(recording.notes)) == is_hidden


def test_a_wrong_learner_is_shown_as_it_is(tmp_path):
    source = EXERCISES["qlearning"].correction.replace("target = reward +", "target = 2 * reward +")
    recording = rl.record(rl.MDPGame(), own("qlearning", source, tmp_path), moves=["quit"])
    assert recording.table() == {("in", "quit"): 20}
    assert notes_of(recording) == ["Your table now has Q(in, quit) = 20, where the rule gives 10."]


def test_a_learner_that_raises_keeps_its_steps_and_is_shown_its_line(tmp_path):
    source = EXERCISES["qlearning"].correction.replace("1 / counts", "1 / (reward + 20) / counts")
    recording = rl.record(rl.MDPSwampIsle(), own("qlearning", source, tmp_path), moves="ESS")
    assert len(recording.moments) == 3
    assert "ZeroDivisionError" in recording.failure


def test_a_students_planner_is_shown_sweep_by_sweep(ai_rl, piped):
    ai_rl("init", ".", "--source", "x")
    source = EXERCISES["value_iteration"].correction
    Path("exercises/value_iteration.py").write_text(source, encoding="utf-8")
    data = json.loads(piped("", "game", "-l", "value_iteration", "--mine", "--json")[1])
    assert [moment["values"][0] for moment in data["moments"][:2]] == pytest.approx([10, 11])


@pytest.mark.parametrize("name", ["cliff", "windy", "4x3", "tram", "Taxi-v4", "Blackjack-v1"])
def test_the_screen_fits_and_going_back_restores_it(name):
    recording = rl.record(rl.load_problem(name), "sarsa_with_update", nb_steps=120, discount=0.9)
    view, screens = View(recording, name, shows_exact=True), []
    for position in 0, 40, 120, 40, 0:
        view.go_to(position)
        lines = ["".join(text for _, text in line) for line in view.screen(79, 24, "", ["a", "b"])]
        assert (len(lines), max(map(len, lines))) == (24, 79)
        screens.append(lines)
    assert screens[:2] == screens[:2:-1]


@pytest.mark.skipif(not shutil.which("tmux"), reason="it needs tmux")
def test_the_keys_in_a_real_terminal(tmp_path):
    def tmux(*words):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", "socket", *words]
        return subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")

    def screen_with(text, *keys):
        tmux("send-keys", *keys)
        for _ in range(600):
            if text in (screen := tmux("capture-pane", "-pe")):
                return screen
            time.sleep(0.05)
        return pytest.fail(f"{text!r} is not in\n{screen}")

    play = f"'{sys.executable}' -m ai.reinforcement play swamp -l qlearning_with_update"
    tmux("new", "-d", "-x", "80", "-y", "24", f"NO_COLOR=1 {play}; echo exit $?; sleep 60")
    try:
        screen_with("You are the @.")
        screen_with("Q((0, 0), S) = 0 + 0.2 * (-1 - 0) = -0.2", "Down")
        screen_with("Your return: -24", "Down", "Right", "Right", "Right")
        screen = screen_with("exact: optimal", "e")
        assert not re.search(r"\x1b\[(\d+;)*[34][0-8][;m]", screen)
        screen_with("episode 1, step 4", "b")
        screen_with("episode 2, step 1", "Space", "Space")
        screen_with("exit 0", "q")
    finally:
        tmux("kill-server")
