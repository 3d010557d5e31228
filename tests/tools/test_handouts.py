"""Week by week, and without the answers."""

import ast
import shutil
import zipfile

import pytest

from .our_course import EXERCISES, ROOT

SARSA = EXERCISES["sarsa"]


def names_in(folder):
    return sorted(path.stem for path in (folder / "exercises").glob("[a-z]*.py"))


@pytest.mark.thorough
def test_week_by_week(ai_rl, python, tmp_path, monkeypatch):
    assert ai_rl("init", "handout", "--exercises", "sarsa", "--source", "x")[0] == 0
    shutil.copytree(tmp_path / "handout", mine := tmp_path / "mine")
    (mine / "exercises/sarsa.py").write_text(SARSA.correction, encoding="utf-8")
    assert python("-m", "pytest", cwd=mine).returncode == 0
    assert ai_rl("init", "handout", "--exercises", "planning")[0] == 0
    shutil.make_archive("week 2", "zip", tmp_path, "handout")

    monkeypatch.chdir(mine)
    assert "1 of 1 exercises" in ai_rl("check")[1]
    assert (ai_rl("init", ".")[0], names_in(mine)) == (0, ["sarsa"])
    assert "New: exercises/value_iteration.py" in ai_rl("update", tmp_path / "week 2.zip")[1]
    assert names_in(mine) == ["policy_evaluation", "sarsa", "shape_the_policy", "value_iteration"]
    assert (mine / "exercises/sarsa.py").read_text("utf-8") == SARSA.correction
    assert "1 of 2 exercises" in ai_rl()[1]


def test_a_graded_handout_holds_no_correction_until_it_is_revealed(ai_rl, tmp_path, monkeypatch):
    _, text = ai_rl("init", "h", "--graded", "--exercises", "sarsa,qlearning,write_a_test")
    assert "write_a_test waits for: --reveal sarsa" in text
    handout = tmp_path / "h"

    def everything():
        with zipfile.ZipFile(next(handout.glob("wheels/*.whl"))) as wheel:
            packed = b"".join(map(wheel.read, wheel.namelist()))
        return packed + b"".join(path.read_bytes() for path in handout.rglob("*") if path.is_file())

    for line in b"learn(held, 0.0)", b"qualities[next_state, a] for a in next_actions":
        assert line not in everything()
    monkeypatch.chdir(handout)
    assert ai_rl("correction", "sarsa")[0] == 2
    wrong = SARSA.correction.replace("discount * next_quality", "next_quality")
    (handout / "exercises/sarsa.py").write_text(wrong, encoding="utf-8")
    text = ai_rl("check", "sarsa")[1]
    assert ("Your code computed" in text, "Likely mistake" in text) == (True, False)

    monkeypatch.chdir(tmp_path)
    assert ai_rl("init", "h", "--corrections")[0] == 2
    assert ai_rl("init", "h", "--reveal", "sarsa")[0] == 0
    assert names_in(handout) == ["qlearning", "sarsa", "write_a_test"]
    assert b"qualities[next_state, a] for a in next_actions" not in everything()
    monkeypatch.chdir(handout)
    assert (ai_rl("correction", "sarsa")[0], ai_rl("correction", "qlearning")[0]) == (0, 2)
    assert "Likely mistake: the discount is missing" in ai_rl("check", "sarsa")[1]


@pytest.mark.parametrize("first", [["--corrections"], []])
def test_an_open_workspace_does_not_become_a_graded_one(ai_rl, first):
    ai_rl("init", "h", "--source", "x", *first)
    assert ai_rl("init", "h", "--graded")[0] == 2


def test_students_install_no_numba(ai_rl, tmp_path):
    ai_rl("init", "h", "--source", "x")
    assert (tmp_path / "h/requirements.txt").read_text("utf-8") == "x\n"


def test_only_an_instructors_own_copy_gets_the_kept_back_tests(ai_rl, tmp_path, monkeypatch):
    ai_rl("init", "own", "--corrections", "--source", "x")
    ai_rl("init", "open", "--source", "x")
    monkeypatch.chdir(tmp_path / "own")
    ai_rl("init", "../lab", "--corrections", "--source", "x")
    assert [path.parts[-3] for path in tmp_path.glob("*/tests/kept_back")] == ["own"]


def loops_with_arithmetic(path):
    """Yield each product or quotient of two variables, of which a loop sets at least one."""

    def names_in(node):
        return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}

    for loop in ast.walk(ast.parse(path.read_bytes())):
        clauses = [loop] if isinstance(loop, ast.For) else getattr(loop, "generators", [])
        looped = {name for clause in clauses for name in names_in(clause.target)}
        for node in ast.walk(loop):
            is_product = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div)
            if (
                is_product
                and names_in(node.left)
                and names_in(node.right)
                and names_in(node) & looped
            ):
                yield ast.unparse(node)


def test_no_public_test_computes_an_answer():
    def found(folder):
        return {
            text for path in (ROOT / folder).glob("*.py") for text in loops_with_arithmetic(path)
        }

    assert "discount ** delay * reward" in found("tests/kept_back")
    assert found("tests/course") == set()
