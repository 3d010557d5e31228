"""A student's way through the site."""

import csv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.tools.our_course import EXERCISES

from .student import AI_RL, WRONG_SARSA, check, editor, export, outcome, settled, solution, write


def test_from_the_first_lesson_to_the_gradebook(page, site, python, tmp_path):
    page.goto(site)
    page.get_by_role("link", name="Next: the lesson on Decisions").click()
    page.get_by_role("button", name="quit").click()
    expect(page.get_by_text("Your return: 10, in 1 step.")).to_be_visible()
    page.get_by_label("Your prediction").first.fill("three")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Of 3,000 stays")).to_be_visible()
    page.get_by_role("link", name="Begin: discounted_return").click()
    page.get_by_role("button", name="Hint 1 of 3").click()
    expect(page.locator(".hints li")).to_have_count(1)
    assert "Not started" in check(page).inner_text()

    required = [name for name, exercise in EXERCISES.items() if not exercise.optional]
    for name in required:
        write(page, site, name, solution(name))
        assert f"{name}: passed" in check(page).inner_text()
        is_open = bool(EXERCISES[name].questions)
        expect(page.get_by_text("Still to answer")).to_have_count(int(is_open))
        expect(page.get_by_role("textbox", name="The correction")).to_have_count(int(not is_open))
    page.goto(f"{site}#/exercise/swamp_isle")
    page.get_by_label("Why does 1/N stall").fill('Early """targets""" never fade \\')
    expect(check(page).get_by_role("link", name="Next: frozen_lake")).to_be_visible()
    page.goto(f"{site}#/")
    expect(page.get_by_text("12 of 12 required")).to_be_visible()
    page.get_by_label("Your name").fill("Zoë Ng")

    work = export(page, site, tmp_path / "work.zip")
    result = python(*AI_RL, "grade", work, "--out", "out", "--required", "--unconfined")
    assert result.returncode == 0, result.stdout + result.stderr
    (row,) = csv.DictReader((tmp_path / "out/grades.csv").read_text("utf-8-sig").splitlines())
    assert (row["submission"], float(row["total"])) == ("Zoë_Ng", 12)
    assert "never fade" in (tmp_path / "out/answers.md").read_text("utf-8")

    python(*AI_RL, "init", "home", "--source", "x")
    (tmp_path / "home/exercises/sarsa.py").write_text("mine = 1", encoding="utf-8")
    assert (
        "Kept your exercises/sarsa.py"
        in python(*AI_RL, "update", work, cwd=tmp_path / "home").stdout
    )
    assert "11 of 12" in python(*AI_RL, cwd=tmp_path / "home").stdout


def test_a_mistake_is_drawn_and_prints_stay_text(page, site):
    write(
        page,
        site,
        "sarsa",
        WRONG_SARSA.replace("    counts:", "    print('<img src=x>')\n    counts:"),
    )
    shown = check(page)
    expect(shown.locator("mark")).to_have_text("gamma *")
    expect(shown.locator(".chain").first.locator(".state")).to_have_text(["a", "b", "end"])
    expect(page.locator(".at-fault").first).to_contain_text("target = reward + next_quality")
    assert ("<img src=x>" in shown.inner_text(), shown.locator("img").count()) == (True, 0)

    page.get_by_role("link", name="Watch it").click()
    page.get_by_label("discount").fill("0.5")
    settled(page)
    page.get_by_label("Step", exact=True).fill("900")
    expect(page.locator(".story")).to_contain_text("where the rule gives")


def test_a_check_asked_for_during_another_is_the_one_shown(page, site):
    write(page, site, "sarsa", "while True: pass")
    page.keyboard.press("Control+Enter")
    write(
        page,
        site,
        "sarsa",
        solution("sarsa").replace("    counts:", "    print(6 * 7)\n    counts:"),
    )
    text = check(page).inner_text()
    assert ("sarsa: passed" in text, "in one of the tests\n42" in text) == (True, True), text


def test_every_name_can_be_imported_at_once(page, site):
    write(page, site, "sarsa", f"from ai.reinforcement import *\n{solution('sarsa')}")
    assert "sarsa: passed" in check(page).inner_text()


def test_the_numbers_of_a_command_can_be_changed(page, site):
    page.goto(f"{site}#/exercise/shape_the_policy")
    settled(page)
    before = page.locator("canvas").last.screenshot()
    page.get_by_label("cost").fill("3")
    settled(page)
    assert page.locator("canvas").last.screenshot() != before


def test_the_keyboard_leaves_the_editor_even_from_a_selection(page, site):
    write(page, site, "sarsa", "x = 1")
    for key in "ControlOrMeta+a", "Escape", "Tab":
        page.keyboard.press(key)
    expect(editor(page)).not_to_be_focused()
    assert editor(page).inner_text() == "x = 1"


def test_the_first_step_of_a_learner_in_a_lesson(page, site):
    page.goto(f"{site}#/lesson/learning")
    settled(page)
    page.get_by_role("button", name="Step").click()
    expect(page.locator(".count")).to_have_text("1 of 4,000")


def test_a_quick_drag_paints_every_cell_and_shrinking_loses_none(page, site):
    page.goto(f"{site}#/watch?problem=painted")
    box = page.locator(".easel canvas").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 4, box["y"] + 9)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 9, box["y"] + 9)
    page.mouse.up()
    for nb_columns in "2", "6":
        page.get_by_label("Columns").select_option(nb_columns)
    rows = page.get_by_label("Or type it").input_value().splitlines()
    assert (rows[1], rows[-1]) == ("S # # # # #", ". . C . . G")


def test_a_grid_is_played_by_the_keys_and_solved_by_the_sliders(page, site):
    page.goto(f"{site}#/lesson/planning")
    settled(page)
    page.locator(".player").first.focus()
    for key in "Right", "Down", "Down", "Right", "Right":
        page.keyboard.press(f"Arrow{key}")
    expect(page.get_by_text("Your return: -43, in 5 steps.")).to_be_visible()
    solved = page.locator(".player").last
    before = solved.locator("canvas").screenshot()
    solved.get_by_label("discount").fill("0.9")
    settled(page)
    assert solved.locator("canvas").screenshot() != before


def test_two_learners_run_on_a_painted_grid_of_30_by_30(page, site):
    page.goto(f"{site}#/watch?problem=painted")
    for side in "Rows", "Columns":
        page.get_by_label(side).select_option("30")
    page.locator(".easel canvas").click()
    assert page.get_by_label("Or type it").input_value().count("#") == 5
    expect(page.locator(".panel canvas").first).to_have_css("aspect-ratio", "30 / 30")
    settled(page)
    page.get_by_role("checkbox").check()
    expect(page.locator(".panel canvas:visible")).to_have_count(4)
    page.get_by_role("button", name="Step").click()
    expect(page.locator(".story").first).to_contain_text("0 + 0.2 * (-1 - 0) = -0.2")
    page.get_by_label("Or type it").fill("S ? G")
    expect(page.get_by_text("unknown character '?'")).to_be_visible()


@pytest.mark.parametrize("name", [name for name, each in EXERCISES.items() if each.experiment])
def test_an_experiment_draws_its_results(page, site, name):
    write(page, site, "sarsa", solution("sarsa"))
    write(page, site, name, solution(name))
    page.get_by_label("that I have passed").check()
    page.get_by_role("button", name="Run").click()
    shown = outcome(page)
    assert shown.locator(".message").count() == 0, shown.inner_text()
    assert shown.locator("figure").count() > 0
    assert ("with yours: sarsa" in shown.inner_text()) == (name == "magic_tram")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious_and_nothing_overflows_a_phone(page, site, theme):
    axe = (Path(__file__).parents[2] / "src/web/node_modules/axe-core/axe.min.js").read_text(
        "utf-8"
    )

    def faults():
        settled(page)
        page.evaluate(axe)
        found = page.evaluate("axe.run()")["violations"]
        serious = (each for each in found if each["impact"] in ("serious", "critical"))
        return [(each["id"], each["nodes"][0]["html"]) for each in serious]

    page.emulate_media(color_scheme=theme)
    for source in WRONG_SARSA, solution("sarsa"):
        write(page, site, "sarsa", source)
        check(page)
        assert faults() == []
    lessons = "decisions", "planning", "learning", "exploring", "further", "glossary"
    page.set_viewport_size({"width": 360, "height": 700})
    for place in "", "watch?problem=painted", "exercise/taxi", *(f"lesson/{n}" for n in lessons):
        title = page.locator("h1").inner_text()
        page.goto(f"{site}#/{place}")
        expect(page.locator("h1")).not_to_have_text(title)
        assert faults() == [], place
        assert page.evaluate("document.documentElement.scrollWidth") == 360, place
