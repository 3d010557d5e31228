"""What can be tested of the site without npm or a browser. The rest is in `tests/browser/`."""

import zipfile
from pathlib import Path

import pytest

import ai.reinforcement as rl
from ai.reinforcement.course.manifest import read_course
from ai.reinforcement.course.site.content import course_as_json
from ai.reinforcement.planning import model

from .our_course import COURSE, EXERCISES


def test_it_says_when_npm_is_missing(ai_rl, monkeypatch):
    monkeypatch.setenv("PATH", "")
    code, text = ai_rl("site", "public")
    assert (code, "needs npm" in text, Path("public").exists()) == (2, True, False)


@pytest.mark.parametrize("name", ["index.html", "answers.py"])
def test_it_takes_no_folder_that_holds_something_else(ai_rl, name):
    Path(name).write_text("mine", encoding="utf-8")
    assert "holds something else" in ai_rl("site", ".")[1]
    assert Path(name).read_text("utf-8") == "mine"


def test_a_lesson_whose_problem_does_not_load_stops_the_build(ai_rl):
    ai_rl("init", ".", "--source", "x")
    Path("docs/lessons/mine.md").write_text("# Mine\n\n    ai-rl play clif\n", encoding="utf-8")
    with pytest.raises(ValueError, match=r"in the lesson mine, .*'clif'"):
        course_as_json(read_course(Path.cwd()))


def test_each_lesson_is_typeset_and_has_a_live_problem():
    for lesson in course_as_json(COURSE)["lessons"][:-1]:
        html = lesson["html"]
        assert [part for part in ("<math", "data-scenes", "data-src") if part not in html] == []
        assert [part for part in ("$$", "\\cdot", "```", ".md") if part in html] == []


def test_a_workspace_takes_an_export_in_and_keeps_its_own_work(ai_rl):
    ai_rl("init", ".", "--source", "x")
    for name in "sarsa", "bandit":
        Path(f"exercises/{name}.py").write_text("here", encoding="utf-8")
    with zipfile.ZipFile("work.zip", "w") as work:
        for name, text in [("sarsa", "there"), ("taxi", "there")]:
            work.writestr(f"ann/exercises/{name}.py", text)
        work.writestr("ann/exercises/bandit.py", EXERCISES["bandit"].statement.stub)
    assert ai_rl("update", "work.zip")[0] == 0
    names = "sarsa", "backups/sarsa_1", "taxi", "bandit"
    texts = [Path(f"exercises/{name}.py").read_text("utf-8") for name in names]
    assert texts == ["here", "there", "there", "here"]


@pytest.mark.parametrize("discount", [0.95, 1])
def test_a_large_grid_has_the_same_values_without_scipy(monkeypatch, discount):
    grid = rl.MDPGrid(
        "slip = 0.2\nS" + "." * 29 + ("\n" + ".~.#.." * 5) * 27 + "\n" + "." * 29 + "G"
    )
    values = rl.value_iteration(grid, discount).values
    monkeypatch.setattr(model, "HAS_SCIPY", False)
    assert rl.value_iteration(grid, discount).values == pytest.approx(values, abs=1e-7)
