"""The debugger, the editor's Run button and notebooks."""

import os
import subprocess
import sys

import pytest
from jupyter_client.manager import start_new_kernel

from ai.reinforcement.course.checking import checker as checking
from ai.reinforcement.testing.messages import message

from .our_course import COURSE, EXERCISES

SARSA = EXERCISES["sarsa"].correction
WRONG = SARSA.replace("reward + discount * next_quality", "reward + next_quality")
STOPPING = SARSA.replace(
    "        counts[state, action] += 1", "        breakpoint()\n        counts[state, action] += 1"
)


@pytest.fixture
def workspace(ai_rl, tmp_path):
    assert ai_rl("init", "w")[0] == 0
    return tmp_path / "w"


def test_a_breakpoint_stops_in_the_students_frame(tmp_path):
    (tmp_path / "sarsa.py").write_text(STOPPING, encoding="utf-8")
    typed, shown = iter(["p state, target", "q"]), []

    def ask(text):
        shown.append(text)
        return next(typed)

    with checking.Checker(COURSE, ask=ask) as checker:
        assert checker.check("sarsa", tmp_path).passed
    assert "learn()" in shown[0]
    assert shown[1] == "('a', 1.0)\n(Pdb) "


@pytest.mark.thorough
@pytest.mark.skipif(not hasattr(os, "openpty"), reason="it needs a pseudo-terminal")
@pytest.mark.parametrize("command", ["ai.reinforcement check sarsa", "pytest -q -k test_sarsa.py"])
def test_a_breakpoint_in_a_terminal_with_the_limits_paused(workspace, command):
    (workspace / "exercises/sarsa.py").write_text(STOPPING, encoding="utf-8")
    keyboard, terminal = os.openpty()
    busy = "import time; end = time.process_time() + 2.5"
    os.write(
        keyboard, f"{busy}\nwhile time.process_time() < end: pass\np target + 41\nq\n".encode()
    )
    run = subprocess.run(
        [sys.executable, "-m", *command.split()],
        cwd=workspace,
        stdin=terminal,
        capture_output=True,
        timeout=120,
        check=False,
    )
    for end in keyboard, terminal:
        os.close(end)
    assert (run.returncode, b"42.0" in run.stdout) == (0, True), run.stdout + run.stderr


def test_the_run_button_checks_and_finds_the_other_exercises(workspace, python):
    (workspace / "exercises/helper.py").write_text(WRONG, encoding="utf-8")
    stub = EXERCISES["sarsa"].statement.stub
    trial = "from .helper import sarsa\nif __name__ == '__main__':\n    print('my trial')\n"
    (workspace / "exercises/sarsa.py").write_text(stub + trial, encoding="utf-8")
    run = python("sarsa.py", cwd=workspace / "exercises")
    assert (run.returncode, run.stdout.count("my trial")) == (1, 1), run.stderr
    assert "the discount is missing" in run.stdout


@pytest.mark.thorough
def test_the_run_button_runs_an_experiment(workspace, python):
    for name in "qlearning_with_update", "swamp_isle":
        source = EXERCISES[name].correction.replace("= 1_000, seed", "= 20, seed")
        own = "\nfrom exercises.qlearning_with_update import qlearning_with_update\nCell ="
        (workspace / f"exercises/{name}.py").write_text(source.replace("\nCell =", own), "utf-8")
    run = python(workspace / "exercises/swamp_isle.py")
    assert (run.returncode, "values(result.fixed)" in run.stderr) == (0, True), run.stderr
    run = python(workspace / "exercises/magic_tram.py")
    assert (run.returncode, message("not-started") in run.stdout, run.stderr) == (1, True, "")


@pytest.mark.thorough
def test_pytest_gives_the_same_text_whatever_the_hash_seed(workspace, python):
    source = EXERCISES["qlearning"].correction.replace("list(known)", "set(known)")
    source = source.replace(
        "max(tried, key=lambda candidate: qualities[state, candidate])", "[*set(tried)][0]"
    )
    (workspace / "exercises/qlearning.py").write_text(source, encoding="utf-8")
    arguments = "-m", "pytest", "-qq", "tests/course/test_qlearning.py"
    runs = [python(*arguments, cwd=workspace, PYTHONHASHSEED=seed) for seed in "1234"]
    assert [(run.returncode, run.stdout) for run in runs] == [(1, runs[0].stdout)] * 4


@pytest.mark.thorough
def test_a_notebook_checks_what_its_cells_define(tmp_path, monkeypatch):
    for name in "IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR":
        monkeypatch.setenv(name, str(tmp_path))
    manager, client = start_new_kernel(cwd=str(tmp_path))

    def shown_by(cell):
        messages = []
        reply = client.execute_interactive(cell, output_hook=messages.append, timeout=120)
        assert reply["content"]["status"] == "ok", reply["content"]
        results = [each for each in messages if each["msg_type"] == "execute_result"]
        return "".join(each["content"]["data"]["text/plain"] for each in results)

    try:
        shown_by(f"import ai.reinforcement as rl\n{WRONG}")
        text = shown_by("rl.check('sarsa', sarsa)")
        assert "Your code computed" in text
        is_as_on_colab = shown_by("import IPython; IPython.version_info[0] == 7") == "True"
        assert ("your cell:" if is_as_on_colab else "Cell In[1]:") in text, text
        assert "Likely mistake: the discount is missing from the target" in text
        shown_by(EXERCISES["value_iteration"].correction)
        assert shown_by("rl.check('value_iteration', value_iteration).passed") == "True"
        shown_by(EXERCISES["environment"].correction)
        assert shown_by("rl.check('environment', EnvironmentFromMDP).passed") == "True"
        assert shown_by("rl.check('sarsa', rl.sarsa).code") == "'called-library'"
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
