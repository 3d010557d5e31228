"""A course is a folder that an instructor can extend, and that every command takes as it is."""

import json
import pickle
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from ai.reinforcement import testing
from ai.reinforcement.course.checking.report import Kind, Line
from ai.reinforcement.course.manifest import read_course
from ai.reinforcement.testing.evidence import Step
from ai.reinforcement.testing.messages import message, templates

from .our_course import EXERCISES, ROOT

GUIDE = (ROOT / "docs" / "exercises.md").read_text("utf-8")
WRONG = EXERCISES["sarsa"].correction.replace("learn(held, 0.0)", "pass")
PYTEST_STYLE = """
import pytest
from ai.reinforcement.testing import expect

@pytest.fixture
def of_one(solution):
    return solution.total([1])

def test_with_a_fixture(of_one):
    assert of_one == 1

@pytest.mark.parametrize("rewards, right", [([3], 1), ([1, 0], 0.5)])
def test_with_parameters(rewards, solution, right):
    expect("The share", solution.total(rewards), right)

@pytest.mark.skip
def test_skipped(solution):
    assert 0
"""
thorough = pytest.mark.thorough


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text.encode())


def edit(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    write(path, text.replace(old, new, 1))


def contents_of(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture
def own_course(ai_rl):
    """An instructor's folder, with the exercise that `new` writes."""
    assert ai_rl("init", ".", "--corrections", "--source", "x")[0] == 0
    assert ai_rl("new", "total")[0] == 0


@pytest.mark.usefixtures("own_course")
class TestOwnCourse:
    def test_a_new_exercise_works_at_once(self, ai_rl):
        assert ai_rl("prove", "total") == (0, "total: proven, on 3 solutions\n")
        assert "24. total" in ai_rl()[1]
        assert "Hint 1 of 2" in ai_rl("hint", "24")[1]
        assert ai_rl("stubs", "--check")[0] == 0

    @pytest.mark.parametrize("name", ["total", "sarsa", "My-Own", "random", "class", "../up"])
    def test_a_name_that_cannot_serve_changes_nothing(self, ai_rl, name):
        before = contents_of(".")
        assert (ai_rl("new", name)[0], contents_of(".")) == (2, before)

    def test_the_guides_example(self, ai_rl):
        ai_rl("new", "td_prediction")
        for path, text in re.findall(r"<!-- (\S+) -->\n```\w+\n(.*?)```", GUIDE, re.DOTALL):
            write(path, text)
        assert "ai-rl stubs" in ai_rl("prove", "td_prediction")[1]
        ai_rl("stubs")
        assert not Path("exercises/backups").exists()
        assert ai_rl("prove", "td_prediction") == (0, "td_prediction: proven, on 4 solutions\n")

    def test_an_edit_that_no_longer_applies_is_an_error(self, ai_rl):
        edit("corrections/total.py", "reward > 0", "0 < reward")
        code, text = ai_rl("prove", "total")
        assert (code, "total.toml, line 6: this edit no longer applies" in text) == (1, True), text

    @thorough
    def test_a_mistake_that_no_test_catches_is_reported(self, ai_rl):
        edit("tests/course/test_total.py", "def test_some", "def some")
        assert "No test catches the mistake 'a reward of 0 is counted'" in ai_rl("prove", "24")[1]

    @pytest.mark.parametrize(
        ("old", "new"),
        [
            ("[3]), 1)", "[3]), 30)"),
            pytest.param("expect(", "expcet(", marks=thorough),
            pytest.param("import as_number", "import as_nothing, as_number", marks=thorough),
            pytest.param("one_reward(solution", "one_reward(no_fixture, solution", marks=thorough),
        ],
    )
    def test_a_faulty_test_is_not_blamed_on_the_student(self, ai_rl, old, new):
        shutil.copy("corrections/total.py", "exercises")
        edit("tests/course/test_total.py", old, new)
        code, text = ai_rl("check", "total")
        assert (code, "fault of the course, not of your code" in text) == (1, True), text

    @thorough
    def test_fixtures_parameters_and_skips(self, ai_rl):
        write("tests/course/test_total.py", PYTEST_STYLE)
        assert ai_rl("prove", "total") == (0, "total: proven, on 3 solutions\n")
        write("exercises/total.py", "def total(*_):\n    return zero")
        text = ai_rl("check", "total")[1]
        assert ("NameError" in text, "total.py:2" in text) == (True, True)

    def test_handing_out_again_brings_the_changes_and_keeps_the_work(self, ai_rl, monkeypatch):
        ai_rl("init", "ann", "--source", "x")
        write("ann/exercises/total.py", "mine")
        ai_rl("new", "second")
        assert ai_rl("init", "ann", "--source", "x")[1].count("Kept") == 1
        monkeypatch.chdir("ann")
        ai_rl("init", ".", "--source", "y")
        assert list(read_course(Path()).exercises)[-2:] == ["total", "second"]
        assert Path("exercises/total.py").read_text("utf-8") == "mine"

    @thorough
    @pytest.mark.parametrize("path", ["tests/test_mine.py", "tests/course/test_mine.py"])
    def test_check_and_pytest_agree_on_an_ordinary_test(self, ai_rl, python, path):
        shutil.copytree("corrections", "exercises", dirs_exist_ok=True)
        test = "from exercises.total import total\ndef test_it(tmp_path): assert total([1]) == 1"
        write(path, test)
        assert (ai_rl("check")[0], python("-m", "pytest").returncode) == (0, 0)
        write(path, test + "0")
        (code, text), result = ai_rl("check"), python("-m", "pytest")
        assert (code, "test_it" in text, "1 failed" in result.stdout) == (1, True, True)

    @thorough
    def test_it_is_handed_out_without_its_answers_and_graded_with_them(self, ai_rl, monkeypatch):
        home = Path.cwd()
        wrong = Path("corrections/total.py").read_text("utf-8").replace("reward > 0", "reward >= 0")
        ai_rl("init", "class/ann", "--source", "x")
        monkeypatch.chdir("class/ann")
        write("exercises/total.py", wrong)
        text = ai_rl("check", "total")[1]
        assert ("0.5" in text, "Likely mistake" in text) == (True, False)
        assert ai_rl("correction", "total")[0] == 2
        write("tests/course/test_total.py", "def test_nothing(solution): pass")
        for folder in home, Path.cwd():
            monkeypatch.chdir(folder)
            text = ai_rl("grade", home / "class", "--out", home / "out", "-e", "total")[1]
            assert "total: a reward of 0 is counted" in text


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('level = "easy"', 'levle = "easy"', "unknown key 'levle'. Did you mean level?"),
        ('level = "easy"', "level = easy", "not valid TOML"),
        ("seconds = 8", 'seconds = "8"', "seconds must be a number"),
        ('part = "Exploring"', 'part = "Explorng"', "Did you mean Exploring?"),
        ('name = "qlearning"', 'name = "sarsa"', "listed twice"),
        ('name = "qlearning"', 'name = "qlearn"', "test_qlearn.py is missing"),
    ],
)
def test_a_fault_in_the_manifest_is_placed(ai_rl, old, new, words):
    ai_rl("init", ".", "--source", "x")
    line = Path("course.toml").read_text("utf-8").splitlines().index(old) + 1
    edit("course.toml", old, new)
    code, text = ai_rl("check")
    assert (code, words in text, f"line {line}" in text) == (2, True, True), text


def test_a_manifest_saved_on_windows_reads_the_same(ai_rl, tmp_path):
    ai_rl("init", ".", "--source", "x")
    clean = read_course(tmp_path)
    edit("course.toml", 'part = "Learning"', 'part = "LEARNING"')
    write("course.toml", "\ufeff" + Path("course.toml").read_text("utf-8").replace("\n", "\r\n"))
    assert repr(read_course(tmp_path)) == repr(clean)


@thorough
def test_without_any_correction_only_the_naming_is_lost(ai_rl, python, tmp_path):
    ai_rl("init", ".", "--source", "x")
    shutil.copytree(ROOT / "src", tmp_path / "elsewhere" / "src")
    write("exercises/sarsa.py", WRONG)

    def run(*arguments):
        return python(
            "-m", "ai.reinforcement", *arguments, PYTHONPATH=str(tmp_path / "elsewhere/src")
        ).stdout

    text = run("check", "sarsa")
    assert ("Q('a', 'go')" in text, "Likely mistake" in text) == (True, False)
    assert ("0 of 12" in run(), "Hint 1 of 3" in run("hint", "sarsa")) == (True, True)
    run("reset", "sarsa")
    assert EXERCISES["sarsa"].is_untouched(tmp_path / "exercises")


@thorough
def test_a_workspace_of_format_1(ai_rl, python):
    """The archive is what `ai-rl init` wrote in release 0.1.0, with two exercises done."""
    with zipfile.ZipFile(Path(__file__).parent / "format_1_workspace.zip") as archive:
        archive.extractall()
    assert "under way" not in ai_rl()[1]
    write("exercises/qlearning.py", "def qlearning(*_, **__): return {}, {}")
    edit("tests/course/test_sarsa.py", '"""SARSA."""', '"""Edited by the instructor."""')
    work, done = contents_of("exercises"), ["test_sarsa.py", "test_frozen_lake.py"]

    def verdicts():
        right = python("-m", "pytest", *(f"tests/course/{name}" for name in done))
        return (
            "2 of 12" in ai_rl()[1],
            right.returncode,
            message("no-episode") in python("-m", "pytest").stdout,
        )

    assert verdicts() == (True, 0, True)
    assert ai_rl("init", ".")[0] == 0
    assert verdicts() == (True, 0, True)
    assert work.items() <= contents_of("exercises").items()
    assert "Edited by the instructor" in Path("tests/course/test_sarsa.py").read_text("utf-8")
    assert "example.org" in Path("requirements.txt").read_text("utf-8")


def test_the_core_gives_a_typed_report_with_no_thread_or_process(python, tmp_path):
    write(tmp_path / "sarsa.py", WRONG)
    script = """
import pickle, subprocess, sys, threading
from pathlib import Path
sys.modules["psutil"] = threading.Thread.start = subprocess.Popen.__init__ = None
from ai.reinforcement.course.checking.core import check
from ai.reinforcement.course.manifest import find_course
Path("report").write_bytes(pickle.dumps(check(find_course(Path()), "sarsa", Path())))
"""
    assert python("-c", script).stderr == ""
    (failure,) = pickle.loads((tmp_path / "report").read_bytes()).failures
    assert (failure.kind, failure.mistakes[0].name) == (
        Kind.WRONG_ANSWER,
        "the last frame is never learned",
    )
    assert failure.code == "missing-q-value"
    assert failure.evidence.episodes[0] == [Step("'a'", "'go'", "1", "'end'")]


def test_a_report_keeps_its_types_across_processes(checker, tmp_path):
    write(tmp_path / "sarsa.py", "def sarsa(*_, **__):\n    1 / 0\n")
    (failure,) = checker.check("sarsa", tmp_path).failures
    assert failure.kind is Kind.EXCEPTION
    assert failure.lines == [Line(f"{tmp_path.name}/sarsa.py", 2, "    1 / 0")]


def test_the_guide_covers_the_testing_package():
    assert [name for name in testing.__all__ if f"`{name}" not in GUIDE] == []


def test_the_report_is_printed_as_json(ai_rl, tmp_path, monkeypatch):
    ai_rl("init", "work", "--exercises", "sarsa")
    monkeypatch.chdir(tmp_path / "work")
    write(tmp_path / "work" / "exercises" / "sarsa.py", WRONG + "print('not JSON')\n")
    status, text = ai_rl("check", "sarsa", "--json")
    report = json.loads(text)
    assert (status, report["passed"], report["code"]) == (1, False, "missing-q-value")
    assert report["mistakes"] == ["the last frame is never learned"]


def test_each_message_has_a_text_and_each_text_is_used():
    package = Path(testing.__file__).parents[1]
    source = "".join(path.read_text("utf-8") for path in package.rglob("*.py"))
    assert set(re.findall(r'\bmessage\(\s*"([a-z-]+)"', source)) <= templates().keys()
    assert [code for code in templates() if f'"{code}"' not in source] == []
