"""Each way for a student's code to go wrong has its own plain message."""

import os

import psutil
import pytest

from ai.reinforcement.course.checking import guards, process
from ai.reinforcement.course.checking.checker import Checker
from ai.reinforcement.course.checking.limits import watchdog
from ai.reinforcement.course.checking.process import Process
from ai.reinforcement.course.checking.wording import report_text

from .our_course import CORRECTIONS, COURSE, EXERCISES

SARSA = EXERCISES["sarsa"]
HEAD = "def sarsa(environment, state_, policy, discount=1.0, nb_episodes_per_state=9):\n    "
CALL = "sarsa(environment, state_, policy, discount, nb_episodes_per_state)"
thorough = pytest.mark.thorough


def check(checker, folder, source, exercise=SARSA):
    (folder / exercise.file_name).write_bytes(source.encode())
    return checker.check(exercise.name, folder)


@pytest.mark.parametrize(
    ("body", "kind", "code"),
    [
        ("raise NotImplementedError", "not started", "not-started"),
        ("return {", "syntax error", "syntax-error"),
        ("return 1 / 0", "exception", "exception"),
        ("return [1]", "wrong type", "wrong-type"),
        (
            "while True: list(environment.yield_frame_in_episode(state_, policy))",
            "endless loop",
            "too-many-one-step-episodes",
        ),
        pytest.param("while True: pass", "endless loop", "timed-out", marks=thorough),
        ("exit()", "exit", "called-exit"),
        ("import os; os._exit(0)", "exit", "called-exit"),
        ("input()", "input", "called-input"),
        (f"import ai.reinforcement as rl; return rl.{CALL}", "handed over", "called-library"),
        (
            f"exec(open({str(CORRECTIONS / 'sarsa.py')!r}).read())",
            "handed over",
            "called-correction",
        ),
        ("bytearray(2**60)", "out of memory", "out-of-memory"),
    ],
)
def test_the_message_points_at_the_students_line_alone(checker, tmp_path, body, kind, code):
    report = check(checker, tmp_path, HEAD + body + "\n")
    assert (report.kind, report.code, report.score) == (kind, code, 0)
    assert "sarsa.py:2" in report_text(report)
    assert report_text(report).count(".py:") == 1


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("sarsa", "from ai.reinforcement import sarsa"),
        ("environment", "from ai.reinforcement import EnvironmentFromMDP"),
        ("epsilon_greedy", "from ai.reinforcement import EpsilonGreedyPolicy"),
        ("value_iteration", "from ai.reinforcement import greedy_policy, quality, value_iteration"),
        ("policy_iteration", "from ai.reinforcement import value_iteration as policy_iteration"),
    ],
)
def test_importing_the_answer_does_not_pass(checker, tmp_path, name, source):
    report = check(checker, tmp_path, source, EXERCISES[name])
    assert (report.kind, report.score) == ("handed over", 0)


def test_floods_crlf_a_bom_and_imports_of_own_files_do_no_harm(checker, tmp_path):
    noisy = SARSA.correction.replace("= frame\n", "= frame; ic(frame); print('x' * 10**6)\n")
    (tmp_path / "helper.py").write_text(noisy + "from icecream import ic\n", encoding="utf-8")
    for line in (
        "from .helper import sarsa",
        "from exercises.helper import *",
        "from helper import sarsa",
    ):
        assert check(checker, tmp_path, f"\ufeff# é\r\n{line}\r\n").passed


def test_what_the_student_printed_is_shown_as_text(checker, tmp_path):
    report = check(checker, tmp_path, HEAD + "print('\\x1b[2Jhello'); raise ValueError('\\x07')")
    assert (report.failures[0].output, "\\x07" in report_text(report)) == ("\\x1b[2Jhello\n", True)


def test_tables_kept_between_calls_are_pointed_out(checker, tmp_path):
    source = SARSA.correction.replace("defaultdict(float)", "Q").replace("defaultdict(int)", "N")
    report = check(checker, tmp_path, source + "Q, N = defaultdict(float), defaultdict(int)")
    assert report.code == "state-kept-between-calls"


def test_code_that_eats_memory_is_interrupted(tmp_path, monkeypatch):
    monkeypatch.setattr(guards, "MAX_MEMORY", 20 << 20)
    source = "eaten = [b'x' * 2**20 for _ in range(100)]\nwhile True: pass"
    with pytest.raises(guards.OutOfMemory), watchdog(30, str(tmp_path)):
        exec(compile(source, str(tmp_path / "sarsa.py"), "exec"), {})


@thorough
@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("import psutil; psutil.Process().kill()", "crash"),
        ("import time; time.sleep(99)", "endless loop"),
        ("sum(range(10**15))", "endless loop"),
    ],
)
def test_code_that_cannot_be_interrupted_is_stopped(tmp_path, monkeypatch, body, kind):
    monkeypatch.setattr(process, "IDLE_SECONDS", 4)
    monkeypatch.setattr(process, "BUSY_FACTOR", 0.2)
    with Checker(COURSE) as checker:
        assert check(checker, tmp_path, HEAD + body).kind == kind
        monkeypatch.undo()
        assert check(checker, tmp_path, SARSA.correction).passed


def test_an_answer_is_read_even_if_its_process_has_ended(tmp_path, monkeypatch):
    def gone(pid):
        raise psutil.NoSuchProcess(pid)

    (tmp_path / "brief.py").write_text("print(7)", encoding="utf-8")
    monkeypatch.setattr(psutil, "Process", gone)
    process = Process(["brief"], os.environ | {"PYTHONPATH": str(tmp_path)})
    assert process.receive(seconds=5) == 7
    process.stop()
